<script setup lang="ts">
import { computed, ref } from "vue";

import { send } from "../session";
import { view } from "../state";

/** Where the handle is held, which the board may take a while to reach. */
const held = ref<number>();

const first = computed(() => view.plot.generations[0] ?? 0);
const last = computed(() => Math.max(view.plot.generations.at(-1) ?? 0, view.status.position));
const position = computed(() => held.value ?? view.status.position);
const across = (generation: number) =>
  (100 * (generation - first.value)) / (last.value - first.value || 1);

const line = computed(() => {
  const { generations, populations } = view.plot;
  const heights = view.controls.log_plot ? populations.map(Math.log1p) : populations;
  const top = Math.max(...heights) || 1;
  return heights
    .map((height, index) => `${across(generations[index] ?? 0)},${100 - (88 * height) / top}`)
    .join(" ");
});

/** The server may spend 30 ms on each, so more of them would queue up behind the pointer. */
const SCRUB_MS = 35;
let wanted: number | undefined;

function scrub(event: Event) {
  if (wanted === undefined) setTimeout(sendScrub, SCRUB_MS);
  wanted = held.value = (event.target as HTMLInputElement).valueAsNumber;
}

function sendScrub() {
  if (wanted !== undefined) send({ type: "scrub", generation: wanted });
  wanted = undefined;
}

function letGo() {
  sendScrub();
  held.value = undefined;
}
</script>

<template>
  <div class="scrubber">
    <span v-if="last === first" class="caption">
      <span class="wide-only">Run to plot the population, then drag here to go back</span>
      <span class="narrow-only">Timeline</span>
    </span>
    <template v-else>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
        <polygon :points="`0,100 ${line} 100,100`" />
        <polyline :points="line" />
        <path
          v-for="edit in view.plot.edits"
          :key="edit"
          class="edit"
          :d="`M${across(edit)},84V100`"
        />
        <rect class="future" :x="across(position)" width="100" height="100" />
        <path class="handle" :d="`M${across(position)},0V100`" />
      </svg>
      <div class="axis caption number" data-testid="axis" aria-hidden="true">
        <span>{{ view.plot.ends[0] }}</span>
        <span v-if="view.controls.log_plot">log</span>
        <span>{{ view.plot.ends[1] }}</span>
      </div>
      <input
        type="range"
        aria-label="Generation"
        :aria-valuetext="view.status.generation"
        :min="first"
        :max="last"
        :value="position"
        :disabled="!view.controls.can_edit"
        @input="scrub"
        @change="letGo"
        @pointerup="letGo"
      />
    </template>
  </div>
</template>

<style scoped>
.scrubber {
  position: relative;
  display: grid;
  place-items: center;
  height: 54px;
  overflow: hidden;
  border: 1px solid var(--border);
  border-radius: 6px;
  background: var(--board);
  text-align: center;

  --axis: 15px;
}

.scrubber:has(:focus-visible) {
  outline: 2px solid var(--accent);
}

svg,
input {
  position: absolute;
  width: 100%;
  height: 100%;
}

svg {
  top: 0;
  width: calc(100% - 6px);
  height: calc(100% - var(--axis));
  overflow: visible;
}

.axis {
  position: absolute;
  inset: auto 5px 0;
  display: flex;
  justify-content: space-between;
  font-size: 10px;
  line-height: var(--axis);
}

svg * {
  vector-effect: non-scaling-stroke;
}

polygon {
  fill: var(--tint);
}

polyline {
  fill: none;
  stroke: var(--accent);
  stroke-linejoin: round;
  stroke-width: 1.5;
}

.edit {
  stroke: var(--warn);
  stroke-width: 2;
}

.future {
  fill: var(--board);
  opacity: 0.6;
}

.handle {
  stroke: var(--text);
  stroke-width: 2;
}

input {
  appearance: none;
  opacity: 0;
  touch-action: none;
}

input:enabled {
  cursor: ew-resize;
}

input::-webkit-slider-thumb {
  width: 6px;
  height: 54px;
  appearance: none;
}

input::-moz-range-thumb {
  width: 6px;
}

@media (max-width: 960px) {
  .scrubber {
    height: 44px;

    --axis: 13px;
  }
}
</style>
