/** The page's address: `?key=` admits, `&board=` names a private board, `#` carries a pattern. */

import type { Tab } from "./generated/protocol";
import { forThisTab } from "./storage";

const query = new URLSearchParams(location.search);

export const address = { key: query.get("key") ?? "", board: query.get("board") ?? "" };

export function linkTo(key: string, board = "", fragment = "") {
  const link = new URL(location.pathname, location.href);
  if (key) link.searchParams.set("key", key);
  if (board) link.searchParams.set("board", board);
  link.hash = fragment;
  return link.href;
}

/** Keeps the active board in the address, and the others for a reload. */
export function rememberTabs(tabs: Tab[]) {
  const active = tabs.find((tab) => tab.active);
  document.title = active ? `${active.title} – lidka` : "lidka";
  forThisTab.boards = tabs.map((tab) => tab.board).join(" ");
  if (!active || active.board === address.board) return;
  address.board = active.board;
  history.replaceState(null, "", linkTo(address.key, address.board));
}

/** The boards to open, in order; the last is the one to show. */
export function rememberedBoards() {
  const others = forThisTab.boards?.split(" ").filter(Boolean) ?? [];
  return others.at(-1) === address.board ? others : [...others, address.board];
}

/** A pattern link is opened once: a reload must find the board, not make another. */
export function takeFragment() {
  const fragment = location.hash.slice(1);
  if (fragment) history.replaceState(null, "", linkTo(address.key, address.board));
  return fragment;
}
