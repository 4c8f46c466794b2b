/** The conversation with the server: inputs go out, and views, frames and effects come in. */

import { watch } from "vue";

import { address, rememberTabs, rememberedBoards, takeFragment } from "./address";
import { download, perform } from "./effects";
import type { Action, Controls, Input } from "./generated/protocol";
import { paint } from "./paint";
import { Socket, type Packet } from "./socket";
import { boardElement, catalogue, connection, hello, notify, prefersDark, view } from "./state";

const socket = new Socket(address.key, { opened, received, dropped, closed });

/** The server forgets a page that drops out, so these are told to it again. */
let size: Input | undefined;
let controlsToRestore: Controls | undefined;

export function join() {
  socket.open();
  addEventListener("hashchange", openFragment);
  watch(() => view.tabs, rememberTabs);
}

export function send(input: Input) {
  if ("text" in input && !fits(input.text.length, "The text")) return;
  if (input.type === "resize") size = input;
  socket.send({ type: "input", input });
}

export function upload(file: File) {
  const message = new Blob([file.name, "\0", file]);
  if (fits(message.size, file.name)) socket.send(message);
}

function fits(bytes: number, what: string) {
  if (bytes <= hello.max_message) return true;
  const limit = `${hello.max_message / 2 ** 20} MiB`;
  notify("error", `${what} is over the limit of ${limit}. Compress it, or open it in the window.`);
  return false;
}

function opened() {
  send({ type: "set-dark", dark: prefersDark() });
  if (size) send(size);
  for (const board of rememberedBoards()) send({ type: "open-board", board });
  openFragment();
  socket.send({ type: "ready" });
}

function openFragment() {
  const fragment = takeFragment();
  if (fragment) send({ type: "open-link", fragment });
}

function dropped(reason: string) {
  notify("error", `The last message was not taken: ${reason}`);
}

function closed(refusal: string) {
  if (connection.online) controlsToRestore = view.controls;
  connection.online = false;
  connection.refusal = refusal;
}

function received({ header, payload }: Packet) {
  switch (header.type) {
    case "catalogue":
      Object.assign(catalogue, header.catalogue);
      break;
    case "hello":
      if (connection.joined && hello.version !== header.version) location.reload();
      Object.assign(hello, header);
      break;
    case "download":
      download(header.name, new Blob([payload], { type: header.mime }));
      break;
    case "update":
      header.effects.forEach(perform);
      // A hidden page gets no animation frames, and so asks for nothing more.
      requestAnimationFrame(() => {
        // The server can make the next frame while this one is painted.
        socket.send({ type: "ready" });
        Object.assign(view, header.view);
        if (header.frame && boardElement.value) paint(boardElement.value, header.frame, payload);
        if (!connection.online && header.view.controls) arrive();
      });
  }
}

function arrive() {
  if (controlsToRestore) {
    restore(controlsToRestore);
    notify("info", "Reconnected.");
  }
  Object.assign(connection, { joined: true, online: true, refusal: "" });
}

/** Brings back the tool, theme, toggles and camera that this viewer had. */
function restore(before: Controls) {
  const isChoice = (action: Action) => action.endsWith("-tool") || action.startsWith("theme-");
  for (const { action, menu } of catalogue.actions) {
    const [was, is] = [before, view.controls].map(({ checked }) => checked.includes(action));
    if (was !== is && (isChoice(action) ? was : menu === "View")) send({ type: "action", action });
  }
  send({ type: "set-camera", camera: before.camera });
}
