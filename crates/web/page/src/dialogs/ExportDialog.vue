<script setup lang="ts">
import { ref } from "vue";

import type { PictureFormat } from "../generated/protocol";
import { send } from "../session";
import { view } from "../state";
import ChoiceList from "./ChoiceList.vue";
import ModalDialog from "./ModalDialog.vue";

const FORMATS: [PictureFormat, string][] = [
  ["png", "PNG picture"],
  ["svg", "SVG drawing"],
  ["gif", "Animated GIF"],
];

const format = ref<PictureFormat>("png");
const cellSize = ref<number | "">("");
const frames = ref<number | "">("");

function submit() {
  const options = {
    format: format.value,
    cell_size: cellSize.value || null,
    frames: frames.value || null,
  };
  send({ type: "export", options });
}
</script>

<template>
  <ModalDialog title="Export picture" confirm="Download" :submit>
    <p class="muted">
      A picture of {{ view.controls.selection ? "the selection" : "the whole pattern" }}, in the
      current theme.
    </p>
    <ChoiceList v-model="format" label="Format" :choices="FORMATS" />
    <div class="row">
      <label class="field grow">
        <span class="caption">Pixels a cell</span>
        <input v-model="cellSize" type="number" min="0" step="any" placeholder="Automatic" />
      </label>
      <label v-if="format === 'gif'" class="field grow">
        <span class="caption">Frames</span>
        <input v-model="frames" type="number" min="1" max="100000" placeholder="One period" />
      </label>
    </div>
  </ModalDialog>
</template>
