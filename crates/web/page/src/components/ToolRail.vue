<script setup lang="ts">
import { computed } from "vue";

import { actions } from "../actions";
import { css } from "../paint";
import { send } from "../session";
import { view } from "../state";
import ActionButton from "./ActionButton.vue";

const tools = computed(() =>
  actions.value
    .filter((info) => info.action.endsWith("-tool"))
    .filter((info) => view.controls.can_edit || !info.edits),
);
</script>

<template>
  <div class="rail">
    <div class="card floating" role="toolbar" aria-label="Tools">
      <ActionButton v-for="{ action } in tools" :key="action" :action toggle />
      <template v-if="view.controls.can_edit">
        <hr class="wide-only" />
        <ActionButton action="undo" class="wide-only" />
        <ActionButton action="redo" class="wide-only" />
      </template>
    </div>
    <div
      v-if="view.swatches.length > 2 && view.controls.can_edit"
      class="card floating states"
      role="toolbar"
      aria-label="State to draw"
    >
      <button
        v-for="{ state, name, colour } in view.swatches"
        :key="state"
        class="icon"
        :title="name"
        :aria-label="name"
        :aria-pressed="state === view.controls.draw_state"
        @click="send({ type: 'set-draw-state', state })"
      >
        <span class="swatch" :style="{ background: css(colour) }" />
      </button>
    </div>
  </div>
</template>

<style scoped>
.rail {
  display: flex;
  flex-direction: column;
  gap: 8px;
  min-height: 0;
}

.floating {
  flex-direction: column;
}

hr {
  width: 20px;
  margin: 2px 0;
  border: none;
  border-top: 1px solid var(--border);
}

.states {
  max-width: 100%;
  overflow: auto;
  scrollbar-width: none;
}

.swatch {
  width: 16px;
  height: 16px;
  border-radius: 4px;
  box-shadow: 0 0 0 1px color-mix(in srgb, var(--muted) 50%, transparent);
}

[aria-pressed="true"] .swatch {
  box-shadow:
    0 0 0 2px var(--raised),
    0 0 0 4px var(--accent);
}

@media (max-width: 760px) {
  .rail {
    align-items: center;
  }

  .floating {
    flex-direction: row;
    padding: 2px;
  }
}
</style>
