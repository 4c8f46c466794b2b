/** What the server has said, and which parts of the page are open. */

import { reactive, shallowReactive, shallowRef, watch } from "vue";

import type { Catalogue, Level, Panel, ToPage, View } from "./generated/protocol";
import { lasting } from "./storage";

export type Hello = Extract<ToPage, { type: "hello" }>;
export type SideTab = "library" | "inspect" | "search" | "view" | "engine";
type SidePanel = "library" | "files" | "info" | "identify" | "census" | "search" | "engine";
export type DialogName = Exclude<Panel, SidePanel> | "share" | "menu";

/** A dialog that stands in for a clipboard that the browser withholds, or shows a link. */
export type TextDialog = { kind: "link" | "copy"; text: string } | { kind: "paste"; open: boolean };

// The server fills all three before `connection.joined` is set, and nothing reads them earlier.
export const view = shallowReactive({} as View);
export const catalogue = shallowReactive({} as Catalogue);
export const hello = shallowReactive({} as Hello);

export const connection = reactive({
  /** Whether a board has ever been shown. */
  joined: false,
  online: false,
  /** Why the server turns this page away. */
  refusal: "",
});

export const isNarrow = () => matchMedia("(max-width: 760px)").matches;

export const ui = reactive({
  side: (innerWidth >= 1100 ? "library" : null) as SideTab | null,
  /** The part of the Inspect tab that was last asked for. */
  inspecting: "info" as "info" | "identify" | "census",
  /** Whether the library's search box should take the keyboard. */
  wantsLibrarySearch: false,
  dialog: null as DialogName | null,
  text: null as TextDialog | null,
});

export function show(panel: Panel) {
  switch (panel) {
    case "info":
    case "identify":
    case "census":
      ui.side = "inspect";
      ui.inspecting = panel;
      break;
    case "library":
    case "files":
      ui.side = "library";
      // On a touch screen the keyboard would cover the list.
      ui.wantsLibrarySearch = !matchMedia("(pointer: coarse)").matches;
      break;
    case "search":
    case "engine":
      ui.side = panel;
      break;
    default:
      ui.dialog = panel;
  }
}

export const boardElement = shallowRef<HTMLCanvasElement>();
export const focusBoard = () => boardElement.value?.focus({ preventScroll: true });

export interface Toast {
  id: number;
  level: Level;
  text: string;
}

export const toasts = shallowRef<Toast[]>([]);
const MOST_TOASTS = 3;
let toastCount = 0;

export function notify(level: Level, text: string) {
  const id = toastCount++;
  const others = toasts.value.filter((toast) => toast.text !== text);
  toasts.value = [...others, { id, level, text }].slice(-MOST_TOASTS);
  setTimeout(() => dismiss(id), level === "info" ? 4_000 : 10_000);
}

export function dismiss(id: number) {
  toasts.value = toasts.value.filter((toast) => toast.id !== id);
}

const systemDark = matchMedia("(prefers-color-scheme: dark)");

/** The visitor's own choice, if it differs from their system's. */
export const prefersDark = () => (lasting.dark ?? String(systemDark.matches)) === "true";

watch(
  () => view.controls?.dark ?? prefersDark(),
  (dark) => {
    document.documentElement.classList.toggle("dark", dark);
    if (dark === systemDark.matches) delete lasting.dark;
    else lasting.dark = String(dark);
  },
  { immediate: true },
);
