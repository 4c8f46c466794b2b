/** The server's action table, as menus, buttons and keys use it. */

import { computed, type Component } from "vue";

import * as icons from "./generated/icons";
import type { Action, ActionInfo, Menu } from "./generated/protocol";
import { send } from "./session";
import { catalogue, show, view } from "./state";

/** The browser keeps these for itself. */
const BROWSER_KEYS = ["Ctrl+R", "Ctrl+N", "Ctrl+T", "Ctrl+W", "Ctrl+Tab", "Ctrl+Shift+Tab"];
const IS_MAC = /Mac|iPhone|iPad/.test(navigator.userAgent);
const KEY_NAMES: Record<string, string> = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
  Delete: "Del",
  ...(IS_MAC && { Ctrl: "⌘", Alt: "⌥" }),
};

export const actions = computed(() =>
  catalogue.actions
    .filter((info) => !info.window_only)
    .map((info) => ({ ...info, keys: info.keys.filter((key) => !BROWSER_KEYS.includes(key)) })),
);

export const menus = computed(() => byKey<ActionInfo, Menu>(actions.value, (info) => info.menu));

const table = computed(() => Object.fromEntries(actions.value.map((info) => [info.action, info])));

export const infoOf = (action: Action) => table.value[action] as ActionInfo;
export const iconOf = (info: ActionInfo) => (icons as Record<string, Component>)[info.icon];
export const isChecked = (action: Action) => view.controls.checked.includes(action);
export const isEnabled = (action: Action) => !view.controls.disabled.includes(action);
export const keyLabel = (chord: string) => chord.replace(/\w+/g, (key) => KEY_NAMES[key] ?? key);

export function act(action: Action) {
  const { shows, edits } = infoOf(action);
  if (shows && (view.controls.can_edit || !edits)) show(shows);
  send({ type: "action", action });
}

export function actionForKey(event: KeyboardEvent) {
  // With Alt a Mac types another character, and another alphabet has none of the table's letters.
  const byPlace = /^Key(.)$/.exec(event.code)?.[1];
  const typed = event.key === " " ? "Space" : event.key;
  const key = byPlace && /[^ -~]|^Dead$/.test(typed) ? byPlace : typed;
  const isPunctuation = /^[^\w]$|^_$/.test(key);
  const isAltGraph = event.getModifierState("AltGraph");
  const chord = [
    (IS_MAC ? event.metaKey || event.ctrlKey : event.ctrlKey) && !isAltGraph && "Ctrl",
    event.altKey && !isAltGraph && !isPunctuation && "Alt",
    event.shiftKey && !isPunctuation && "Shift",
    key.length === 1 ? key.toUpperCase() : key,
  ]
    .filter(Boolean)
    .join("+");
  return actions.value.find((info) => info.keys.includes(chord))?.action;
}

/** The items under each key, both in order of appearance. */
export function byKey<Item, Key>(items: Item[], keyOf: (item: Item) => Key) {
  return [...new Set(items.map(keyOf))].map((key) => ({
    key,
    items: items.filter((item) => keyOf(item) === key),
  }));
}

/** Whether each word of `query` is in one of `texts`, in any case. */
export function matches(query: string, ...texts: (string | null)[]) {
  const text = texts.join(" ").toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}
