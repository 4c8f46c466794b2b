/** What the server asks the browser to do: messages, the clipboard and files. */

import { linkTo } from "./address";
import type { Effect } from "./generated/protocol";
import { send, upload } from "./session";
import { hello, notify, show, ui } from "./state";

export function perform(effect: Effect) {
  switch (effect.type) {
    case "notice":
      return notify(effect.level, effect.text);
    case "show":
      return show(effect.panel);
    case "write-clipboard":
      return void copy(effect.text).then((done) => {
        if (!done) ui.text = { kind: "copy", text: effect.text };
      });
    case "read-clipboard":
      return void readClipboard(effect.open);
    case "choose-file-to-open":
      return chooseFile();
    case "link":
      return showLink(linkTo(guestKey(), "", effect.fragment));
    case "share":
      ui.dialog = "share";
  }
}

/** The key for a link that must admit its holder, but not to editing the shared board. */
export const guestKey = () => (hello.edit_key === "" ? "" : hello.watch_key);

function showLink(text: string) {
  void copy(text);
  ui.dialog = null;
  ui.text = { kind: "link", text };
}

/** Resolves to whether the browser allowed it. */
export async function copy(text: string) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Over plain HTTP beyond loopback, as in a classroom, only the old way is open.
    const supply = (event: ClipboardEvent) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const done = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    return done;
  }
}

async function readClipboard(open: boolean) {
  try {
    send({ type: open ? "open-text" : "paste", text: await navigator.clipboard.readText() });
  } catch {
    ui.text = { kind: "paste", open };
  }
}

function chooseFile() {
  const chooser = Object.assign(document.createElement("input"), { type: "file" });
  chooser.onchange = () => chooser.files?.[0] && upload(chooser.files[0]);
  chooser.click();
}

export function download(name: string, file: Blob) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Takes a file or text that was dropped or pasted. */
export function receive(data: DataTransfer | null) {
  const [file, text] = [data?.files[0], data?.getData("text/plain")];
  if (file) upload(file);
  else if (text) send({ type: "paste", text });
}
