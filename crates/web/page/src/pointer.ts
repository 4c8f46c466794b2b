/** Turns mouse, pen and touch events on the board into inputs, in device pixels. */

import type { Button } from "./generated/protocol";
import { send } from "./session";
import { focusBoard } from "./state";

interface Point {
  x: number;
  y: number;
}

const BUTTONS: Button[] = ["primary", "middle", "secondary"];
/** The pixels of scrolling that double the size of a cell. */
const WHEEL_DOUBLING = 240;
/** A trackpad's pinch arrives as small turns of the wheel with Ctrl held. */
const PINCH_DOUBLING = 70;
const PIXELS_A_LINE = 33;

export function listenToPointer(board: HTMLElement) {
  const held = new Map<number, Point>();
  /** Set by a second finger, until the last one lifts. */
  let isPinching = false;

  const place = (event: MouseEvent): Point => {
    const { left, top } = board.getBoundingClientRect();
    return {
      x: (event.clientX - left) * devicePixelRatio,
      y: (event.clientY - top) * devicePixelRatio,
    };
  };

  board.onpointerdown = (event) => {
    const button = BUTTONS[event.button];
    if (!button) return;
    focusBoard();
    getSelection()?.removeAllRanges();
    board.setPointerCapture(event.pointerId);
    held.set(event.pointerId, place(event));
    if (held.size === 1) {
      send({ type: "pointer-down", ...place(event), button, shift: event.shiftKey });
    } else if (!isPinching) {
      isPinching = true;
      send({ type: "pointer-cancel" });
    }
  };

  board.onpointermove = (event) => {
    if (!isPinching) send({ type: "pointer-move", ...place(event) });
    if (!held.has(event.pointerId)) return;
    const before = grip([...held.values()]);
    held.set(event.pointerId, place(event));
    if (!isPinching) return;
    const { x, y, spread } = grip([...held.values()]);
    send({ type: "pan", dx: x - before.x, dy: y - before.y });
    if (spread && before.spread) send({ type: "zoom", x, y, factor: spread / before.spread });
  };

  board.onpointerup = board.onpointercancel = (event) => {
    if (!held.delete(event.pointerId)) return;
    if (isPinching) isPinching = held.size > 0;
    else if (event.type === "pointercancel") send({ type: "pointer-cancel" });
    else send({ type: "pointer-up", ...place(event) });
  };

  board.onpointerleave = () => send({ type: "pointer-leave" });
  board.oncontextmenu = (event) => event.preventDefault();
  // The middle button would scroll, or on Linux paste.
  board.onmousedown = board.onmouseup = (event) => event.preventDefault();

  const turned = (event: WheelEvent) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : PIXELS_A_LINE);
    const factor = 2 ** (-pixels / (event.ctrlKey ? PINCH_DOUBLING : WHEEL_DOUBLING));
    send({ type: "zoom", ...place(event), factor });
  };
  board.addEventListener("wheel", turned, { passive: false });
}

/** The middle of some fingers, and their mean distance from it. */
function grip(fingers: Point[]) {
  const mean = (measure: (finger: Point) => number) =>
    fingers.reduce((sum, finger) => sum + measure(finger), 0) / fingers.length;
  const [x, y] = [mean((finger) => finger.x), mean((finger) => finger.y)];
  return { x, y, spread: mean((finger) => Math.hypot(finger.x - x, finger.y - y)) };
}
