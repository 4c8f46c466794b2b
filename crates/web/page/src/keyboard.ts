/** Sends keys and pastes to the board, unless a control has a use for them. */

import { act, actionForKey } from "./actions";
import { receive } from "./effects";
import { boardElement, focusBoard } from "./state";

/** The keys that work a focused button, tab or slider. */
const CONTROL_KEYS = /^(Enter| |Tab|Arrow.*|Home|End|Page.*)$/;
const TYPING = "input:not([type=checkbox], [type=range]), textarea, select";

const isIn = (event: Event, selector: string) =>
  event.target instanceof Element && event.target.closest(selector) !== null;

export function listenToKeyboard() {
  addEventListener("keydown", pressed);
  addEventListener("paste", (event) => {
    if (!isIn(event, `dialog, ${TYPING}`)) receive(event.clipboardData);
  });
  // After a click on a button, Space must step, not press that button again.
  addEventListener("click", (event) => {
    const isOnButton = document.activeElement?.matches("button, [type=checkbox], [type=range]");
    if (event.detail > 0 && isOnButton && !isIn(event, "dialog, [role=menubar]")) focusBoard();
  });
}

function pressed(event: KeyboardEvent) {
  if (event.defaultPrevented || isIn(event, "dialog")) return;
  const isOnControl = event.target !== boardElement.value && event.target !== document.body;
  if (isOnControl && event.key === "Escape") return focusBoard();
  if (isIn(event, TYPING) || (isOnControl && CONTROL_KEYS.test(event.key))) return;
  if (event.key === "Tab" && event.target !== boardElement.value) return;

  const action = actionForKey(event);
  // The browser's own paste event brings the text without asking for permission.
  if (!action || action === "paste") return;
  if (action === "copy" && getSelection()?.toString()) return;
  event.preventDefault();
  act(action);
}
