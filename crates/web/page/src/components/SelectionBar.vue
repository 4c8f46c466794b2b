<script setup lang="ts">
import { X } from "@lucide/vue";

import type { Action, PasteMode } from "../generated/protocol";
import { send } from "../session";
import { catalogue, focusBoard, view } from "../state";
import ActionButton from "./ActionButton.vue";

const TURNS: Action[] = [
  "flip-horizontal",
  "flip-vertical",
  "rotate-anticlockwise",
  "rotate-clockwise",
];
const FOR_SELECTION: Action[] = [
  "copy",
  "cut",
  "clear-inside",
  ...TURNS,
  "shrink",
  "random-fill",
  "rewind",
  "identify",
  "deselect",
];

function chooseMode(event: Event) {
  send({ type: "set-paste-mode", mode: (event.target as HTMLSelectElement).value as PasteMode });
  focusBoard();
}
</script>

<template>
  <div v-if="view.controls.floating" class="card floating" role="toolbar" aria-label="Paste">
    <select aria-label="Paste mode" :value="view.controls.paste_mode" @change="chooseMode">
      <option v-for="[mode, label] in catalogue.paste_modes" :key="mode" :value="mode">
        {{ label }}
      </option>
    </select>
    <ActionButton action="cycle-paste-anchor" class="wide-only muted">
      {{ view.controls.paste_anchor }}
    </ActionButton>
    <ActionButton v-for="action in TURNS" :key="action" :action />
    <ActionButton action="preview" class="wide-only" toggle />
    <ActionButton action="cancel" class="icon" aria-label="Drop the paste"
      ><X :size="16"
    /></ActionButton>
    <ActionButton action="land" class="primary">Place</ActionButton>
  </div>
  <div
    v-else-if="view.controls.selection"
    class="card floating"
    role="toolbar"
    aria-label="Selection"
  >
    <span class="size muted number clipped wide-only">{{ view.controls.selection }}</span>
    <ActionButton v-for="action in FOR_SELECTION" :key="action" :action />
  </div>
</template>

<style scoped>
.floating {
  flex-wrap: wrap;
  justify-content: center;
}

.size {
  max-width: 180px;
  padding: 0 8px;
}

.floating select {
  width: auto;
}

@media (max-width: 760px) {
  .floating {
    --control: 36px;
  }

  [aria-label="Selection"] {
    display: grid;
    grid-template-columns: repeat(6, 44px);
  }
}
</style>
