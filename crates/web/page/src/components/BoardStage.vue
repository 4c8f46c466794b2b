<script setup lang="ts">
import { FileUp } from "@lucide/vue";
import { ref } from "vue";

import { isChecked } from "../actions";
import { receive } from "../effects";
import { connection, ui, view } from "../state";
import ActionButton from "./ActionButton.vue";
import BoardCanvas from "./BoardCanvas.vue";
import BoardNotices from "./BoardNotices.vue";
import ColourLegend from "./ColourLegend.vue";
import EngineCard from "./EngineCard.vue";
import SelectionBar from "./SelectionBar.vue";
import ToolRail from "./ToolRail.vue";

const isDropping = ref(false);

// Anywhere on the page: a file dropped beside the board would otherwise replace the page itself.
addEventListener("dragover", (event) => {
  event.preventDefault();
  isDropping.value = true;
});
addEventListener("dragleave", (event) => (isDropping.value &&= event.relatedTarget !== null));
addEventListener("drop", (event) => {
  event.preventDefault();
  isDropping.value = false;
  receive(event.dataTransfer);
});
</script>

<template>
  <main :class="{ offline: !connection.online }">
    <div class="overlay">
      <ToolRail class="tools" />
      <BoardNotices class="notices" />
      <div class="keys stack">
        <EngineCard v-if="isChecked('overlay') && ui.side !== 'engine'" />
        <ColourLegend />
      </div>
      <SelectionBar class="selection" />
      <div class="zoom card floating" role="toolbar" aria-label="Zoom">
        <ActionButton action="zoom-out" class="wide-only" />
        <span class="scale number muted wide-only">{{ view.controls.zoom }}</span>
        <ActionButton action="zoom-in" class="wide-only" />
        <ActionButton action="fit" />
        <ActionButton action="keep-fitted" toggle />
      </div>
      <p v-if="isDropping" class="drop row"><FileUp />Drop a pattern to open it</p>
    </div>
    <BoardCanvas />
  </main>
</template>

<style scoped>
main {
  position: relative;
  grid-area: stage;
  overflow: hidden;
  background: var(--board);
}

.offline canvas {
  opacity: 0.4;
}

.overlay {
  position: absolute;
  inset: 12px;
  z-index: 1;
  display: grid;
  grid-template:
    "tools notices notices" minmax(0, 1fr)
    "tools legend legend" auto
    "tools selection zoom" auto / auto minmax(0, 1fr) auto;
  gap: 8px;
  pointer-events: none;
}

.tools {
  grid-area: tools;
}

.notices {
  grid-area: notices;
  padding-right: 48px;
}

.keys {
  grid-area: legend;
  align-items: end;
}

.selection {
  grid-area: selection;
  place-self: end center;
}

.zoom {
  grid-area: zoom;
  place-self: end;
}

.scale {
  min-width: 48px;
  font-size: 12px;
  text-align: center;
}

.drop {
  position: absolute;
  inset: 0;
  justify-content: center;
  border: 2px dashed var(--accent);
  border-radius: 10px;
  background: color-mix(in srgb, var(--board) 85%, transparent);
  color: var(--accent);
  font-size: 15px;
  font-weight: 600;
}

@media (max-width: 760px) {
  .overlay {
    inset: 8px;
    grid-template:
      "tools" auto
      "notices" minmax(0, 1fr)
      "legend" auto
      "zoom" auto / minmax(0, 1fr);
  }

  .notices {
    padding: 0;
  }

  .selection {
    z-index: 1;
    grid-area: zoom;
  }

  .zoom {
    padding: 2px;
  }

  .selection + .zoom {
    display: none;
  }
}
</style>
