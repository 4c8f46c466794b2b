<script setup lang="ts">
import { onMounted, useTemplateRef } from "vue";

import { listenToPointer } from "../pointer";
import { send } from "../session";
import { boardElement, focusBoard, view } from "../state";

const canvas = useTemplateRef("canvas");

function measure() {
  const room = canvas.value?.parentElement?.getBoundingClientRect();
  if (!room) return;
  const pixels = (length: number) => Math.max(1, Math.round(length * devicePixelRatio));
  const [width, height] = [pixels(room.width), pixels(room.height)];
  send({ type: "resize", width, height, density: devicePixelRatio });
}

/** A move to another screen changes the density and nothing else. */
function followDensity() {
  measure();
  const density = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
  density.addEventListener("change", followDensity, { once: true });
}

onMounted(() => {
  if (!canvas.value?.parentElement) return;
  boardElement.value = canvas.value;
  new ResizeObserver(measure).observe(canvas.value.parentElement);
  followDensity();
  listenToPointer(canvas.value);
  // In a notebook's frame, the keyboard stays with the notebook until the board is clicked.
  if (window === top) focusBoard();
});
</script>

<template>
  <canvas
    ref="canvas"
    data-testid="board"
    role="application"
    aria-label="Board. Enter runs, Space steps, H lists the keys, and Shift+Tab leaves."
    tabindex="0"
    :style="{ cursor: view.pointer.cursor }"
  />
</template>

<style scoped>
canvas {
  position: absolute;
  width: 100%;
  height: 100%;
  outline: none;
  image-rendering: pixelated;
  touch-action: none;
  user-select: none;
}
</style>
