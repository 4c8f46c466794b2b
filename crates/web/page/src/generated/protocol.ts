// Generated: run `LIDKA_BLESS=1 cargo test -p lidka-web generated`.

export type Action = "new" | "open" | "open-clipboard" | "library" | "files" | "save" | "save-as" | "export" | "copy-link" | "share" | "fork" | "new-tab" | "next-tab" | "previous-tab" | "close-tab" | "quit" | "undo" | "redo" | "cut" | "copy" | "paste" | "land" | "cycle-paste-mode" | "cycle-paste-anchor" | "draw-tool" | "line-tool" | "rectangle-tool" | "pick-tool" | "select-tool" | "pan-tool" | "identify-tool" | "change-rule" | "to-history" | "from-history" | "select-all" | "deselect" | "shrink" | "clear-inside" | "clear-outside" | "random-fill" | "random-fill-with" | "flip-horizontal" | "flip-vertical" | "rotate-clockwise" | "rotate-anticlockwise" | "nudge-left" | "nudge-right" | "nudge-up" | "nudge-down" | "advance-selection" | "advance-outside" | "rewind" | "run" | "step" | "big-step" | "cancel" | "step-back" | "run-backwards" | "go-to" | "reset" | "faster" | "slower" | "full-speed" | "zoom-in" | "zoom-out" | "fit" | "fit-selection" | "keep-fitted" | "centre" | "scale1" | "scale2" | "scale4" | "scale8" | "scale16" | "scale32" | "pan-left" | "pan-right" | "pan-up" | "pan-down" | "grid" | "hexagons" | "neighbours" | "teaching" | "preview" | "overlay" | "log-plot" | "theme-classic" | "theme-ink" | "theme-age" | "theme-colour-safe" | "dark" | "identify" | "census" | "search" | "info" | "engine" | "help" | "palette";

export type ActionInfo = { action: Action, label: string, help: string, menu: Menu, 
/**
 * A menu has a separator wherever this changes.
 */
group: number, 
/**
 * Spelled as [`Chord`] prints them; the first is the one to show.
 */
keys: Array<string>, 
/**
 * The name of a Lucide icon, or empty.
 */
icon: string, 
/**
 * What the front end opens at once, besides sending the action, so that no typing is lost.
 */
shows: Panel | null, 
/**
 * Whether it changes the board, which a watcher may not do.
 */
edits: boolean, 
/**
 * Whether only the desktop window offers it.
 */
window_only: boolean, };

export type Answer = "save" | "discard" | "new-tab" | "cancel" | "restore" | "dismiss";

export type Button = "primary" | "middle" | "secondary";

export type Catalogue = { actions: Array<ActionInfo>, 
/**
 * Sorted by kind.
 */
library: Array<LibraryEntry>, rules: Array<NamedRule>, soup_symmetries: Array<string>, fill_symmetries: Array<[FillSymmetry, string]>, file_formats: Array<[FileFormat, string]>, paste_modes: Array<[PasteMode, string]>, };

export type CensusReport = { 
/**
 * When the pattern settled, and with how many cells.
 */
summary: string, 
/**
 * The commonest first.
 */
rows: Array<ObjectRow>, 
/**
 * The apgcode of the objects marked on the board.
 */
shown: string | null, };

export type Choice = { label: string, answer: Answer, };

export type Chord = { 
/**
 * Named as a browser's `KeyboardEvent.key` names it: `z`, `>`, `Enter`, `ArrowLeft`, `F6`.
 */
key: string, 
/**
 * Cmd on macOS.
 */
ctrl: boolean, alt: boolean, shift: boolean, };

export type Controls = { can_edit: boolean, 
/**
 * How many other clients show this board.
 */
others: number, rule: string, tool: Tool, draw_state: number, paste_mode: PasteMode, paste_anchor: string, 
/**
 * Whether a paste is waiting to land.
 */
floating: boolean, 
/**
 * The size of the selection.
 */
selection: string | null, speed: SpeedView, zoom: string, 
/**
 * The centre and zoom, for `SetCamera` after a reconnection.
 */
camera: string, 
/**
 * What the board's colours mean, where that needs saying.
 */
legend: Array<[string, [number, number, number, number]]>, dark: boolean, log_plot: boolean, preview_generations: number, 
/**
 * What Undo would take back, such as `drawing`.
 */
undo: string | null, redo: string | null, 
/**
 * A line on what to do next, for a newcomer or during a paste.
 */
hint: string | null, disabled: Array<Action>, 
/**
 * The toggles that are on, the tool and the theme.
 */
checked: Array<Action>, };

export type Effect = { "type": "notice", level: Level, text: string, } | { "type": "show", panel: Panel, } | { "type": "write-clipboard", text: string, } | { "type": "read-clipboard", open: boolean, } | { "type": "choose-file-to-open" } | { "type": "choose-file-to-save", name: string, } | { "type": "download", name: string, mime: string, bytes: Array<number>, } | { "type": "link", fragment: string, } | { "type": "share" } | { "type": "quit" };

export type EngineReport = { 
/**
 * The engine, its workers, tiles, memory and speed.
 */
facts: Array<Fact>, 
/**
 * The cause of each recent restart.
 */
restarts: Array<string>, };

export type Fact = { label: string, value: string, };

export type FileEntry = { name: string, path: string, is_folder: boolean, };

export type FileFormat = "rle" | "mc" | "cells" | "lif";

export type Files = { folder: string | null, 
/**
 * The parent (`..`), then folders, then patterns.
 */
entries: Array<FileEntry>, recent: Array<FileEntry>, };

export type FillSymmetry = "none" | "left-right" | "top-bottom" | "both-mirrors" | "half-turn" | "quarter-turn" | "diagonal" | "full";

export type FrameHeader = { width: number, height: number, background: [number, number, number, number], placement: Placement, layers: Array<LayerHeader>, shapes: Array<Shape>, };

export type FromPage = { "type": "ready" } | { "type": "input", input: Input, };

export type Identity = { 
/**
 * The common name, or else the kind.
 */
title: string, thumbnail: Thumbnail, 
/**
 * Kind, period, speed, apgcode and so on.
 */
facts: Array<Fact>, };

export type Info = { title: string, author: string | null, comments: Array<string>, };

export type Input = { "type": "resize", width: number, height: number, density: number, } | { "type": "set-dark", dark: boolean, } | { "type": "pointer-down", x: number, y: number, button: Button, shift: boolean, } | { "type": "pointer-move", x: number, y: number, } | { "type": "pointer-up", x: number, y: number, } | { "type": "pointer-leave" } | { "type": "pointer-cancel" } | { "type": "zoom", x: number, y: number, factor: number, } | { "type": "pan", dx: number, dy: number, } | { "type": "set-camera", camera: string, } | { "type": "key", chord: Chord, } | { "type": "action", action: Action, } | { "type": "set-draw-state", state: number, } | { "type": "set-paste-mode", mode: PasteMode, } | { "type": "set-speed", level: number, } | { "type": "set-preview", generations: number, } | { "type": "go-to", generation: string, } | { "type": "scrub", generation: number, } | { "type": "check-rule", text: string, } | { "type": "set-rule", text: string, } | { "type": "random-fill", density: number, symmetry: FillSymmetry, seed: string, } | { "type": "rewind", generations: string, } | { "type": "paste", text: string, } | { "type": "open-text", text: string, } | { "type": "open-file", name: string, bytes: Array<number>, } | { "type": "open-named", name: string, } | { "type": "paste-named", name: string, } | { "type": "open-link", fragment: string, } | { "type": "open-board", board: string, } | { "type": "save", format: FileFormat, } | { "type": "export", options: PictureOptions, } | { "type": "show-tab", index: number, } | { "type": "close-tab", index: number, } | { "type": "answer", answer: Answer, } | { "type": "show-objects", apgcode: string | null, } | { "type": "start-search", options: SearchOptions, } | { "type": "cancel-job", kind: JobKind, };

export type Job = { kind: JobKind, label: string, 
/**
 * From 0 to 1, where it is known.
 */
progress: number | null, };

export type JobKind = "open" | "save" | "edit" | "go-to" | "identify" | "census" | "search" | "preview";

export type LayerHeader = { 
/**
 * 1, 2, 4 or 8 for each value.
 */
bits: number, palette: Array<[number, number, number, number]>, };

export type Level = "info" | "warning" | "error";

export type LibraryEntry = { 
/**
 * What `OpenNamed` and `PasteNamed` take.
 */
id: string, name: string, kind: string, description: string, 
/**
 * Such as `c/4 diagonal, period 4`; empty if the kind says as much.
 */
behaviour: string, discoverer: string | null, thumbnail: Thumbnail, };

export type Menu = "File" | "Edit" | "Selection" | "Run" | "View" | "Analyse" | "Help";

export type NamedRule = { name: string, rule: string, description: string, };

export type ObjectRow = { apgcode: string, name: string | null, count: string, thumbnail: Thumbnail, 
/**
 * In a search, soups that leave this object; `OpenNamed` opens one.
 */
samples: Array<string>, };

export type Panel = "library" | "files" | "info" | "identify" | "census" | "search" | "engine" | "go-to" | "rule" | "random-fill" | "rewind" | "save" | "export" | "help" | "palette";

export type PasteMode = "or" | "xor" | "and" | "copy";

export type PictureFormat = "png" | "svg" | "gif";

export type PictureOptions = { format: PictureFormat, 
/**
 * Pixels a cell; `None` suits the size of the pattern.
 */
cell_size: number | null, 
/**
 * The frames of a GIF; `None` closes on the period.
 */
frames: number | null, };

export type Placement = { columns: number, rows: number, 
/**
 * The pixel of the top-left corner.
 */
x: number, y: number, 
/**
 * The pixels that each value is wide and high.
 */
scale: number, };

export type Plot = { generations: Array<number>, populations: Array<number>, 
/**
 * The generations after the first at which the board was edited.
 */
edits: Array<number>, 
/**
 * The labels of the first and last generations.
 */
ends: [string, string], };

export type Pointer = { 
/**
 * The cell's coordinates.
 */
cell: string | null, 
/**
 * In the teaching view, what will happen to that cell and why.
 */
lesson: string | null, 
/**
 * A CSS cursor: `crosshair`, `move`, `grab`, `grabbing`, `pointer` or `default`.
 */
cursor: string, };

export type Question = { text: string, 
/**
 * The first is the default.
 */
choices: Array<Choice>, };

export type RuleCheck = { 
/**
 * The text that was checked.
 */
text: string, valid: boolean, 
/**
 * The rule's usual spelling, or what is wrong.
 */
message: string, 
/**
 * The index of the character that is wrong.
 */
position: number | null, };

export type SearchOptions = { seed: string, 
/**
 * How many, such as `10000` or `1e6`.
 */
soups: string, 
/**
 * One of [`Catalogue::soup_symmetries`](super::Catalogue::soup_symmetries).
 */
symmetry: string, };

export type SearchReport = { 
/**
 * The soups so far, and how many a second.
 */
summary: string, 
/**
 * The commonest first.
 */
rows: Array<ObjectRow>, 
/**
 * Rare objects and long-lived soups, the latest first.
 */
finds: Array<SoupFind>, };

export type Shape = { "type": "path", points: Array<[number, number]>, closed: boolean, fill: [number, number, number, number], stroke: [number, number, number, number], width: number, } | { "type": "grid", colour: [number, number, number, number], xs: Array<number>, ys: Array<number>, area: [number, number, number, number], } | { "type": "digits", colour: [number, number, number, number], size: number, points: Array<[number, number, number]>, } | { "type": "label", x: number, y: number, text: string, colour: [number, number, number, number], background: [number, number, number, number], };

export type SoupFind = { text: string, 
/**
 * `OpenNamed` opens it.
 */
soup: string, };

export type SpeedView = { 
/**
 * From 0 to `top_level`, which is as fast as possible.
 */
level: number, top_level: number, label: string, };

export type Status = { generation: string, population: string, 
/**
 * The greatest population counted, followed by `+` if some generations were not counted.
 */
peak: string, peak_note: string, 
/**
 * The generation, roughly, for the scrubber's handle.
 */
position: number, running: boolean, backwards: boolean, 
/**
 * Why the board stopped by itself, or where a jump is heading.
 */
message: string | null, 
/**
 * The size of the pattern, such as `36 × 9`.
 */
size: string, };

export type Swatch = { state: number, name: string, colour: [number, number, number, number], };

export type Tab = { 
/**
 * The board's unguessable id; empty for the shared board.
 */
board: string, title: string, unsaved: boolean, active: boolean, };

export type Thumbnail = { size: number, 
/**
 * The opacity of each pixel, row by row.
 */
coverage: Array<number>, };

export type ToPage = { "type": "catalogue", catalogue: Catalogue, } | { "type": "hello", version: string, edit_key: string | null, watch_key: string, max_message: number, } | { "type": "update", 
/**
 * The sections that have changed.
 */
view: Partial<View>, effects: Array<Effect>, frame: FrameHeader | null, } | { "type": "download", name: string, mime: string, };

export type Tool = "draw" | "line" | "rectangle" | "pick" | "select" | "pan" | "identify";

export type View = { status: Status, controls: Controls, pointer: Pointer, tabs: Array<Tab>, info: Info, 
/**
 * The states that can be drawn, from state 0.
 */
swatches: Array<Swatch>, plot: Plot, engine: EngineReport, 
/**
 * What is being worked on for this client; each can be cancelled.
 */
jobs: Array<Job>, 
/**
 * Must be answered before anything else is done.
 */
question: Question | null, 
/**
 * An autosaved universe on offer. It can be ignored, so it is a banner and takes no keys.
 */
offer: Question | null, rule_check: RuleCheck | null, identity: Identity | null, census: CensusReport | null, search: SearchReport | null, 
/**
 * Window only.
 */
files: Files | null, };
