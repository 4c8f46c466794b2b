<script setup lang="ts">
import { computed } from "vue";

import type { Thumbnail } from "../generated/protocol";

const { thumbnail } = defineProps<{ thumbnail: Thumbnail }>();

/** A mask, so that the picture takes its colour from the theme. */
const mask = computed(() => {
  const { size, coverage } = thumbnail;
  if (!size) return "linear-gradient(transparent, transparent)";
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const image = new ImageData(size, size);
  coverage.forEach((opacity, index) => (image.data[4 * index + 3] = opacity));
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  return `url(${canvas.toDataURL()})`;
});
</script>

<template>
  <span class="thumbnail"><span :style="{ maskImage: mask }" /></span>
</template>

<style scoped>
.thumbnail {
  display: grid;
  flex: none;
  width: var(--size, 48px);
  height: var(--size, 48px);
  padding: 3px;
  border: 1px solid var(--border);
  border-radius: 6px;
  background: var(--board);
}

.thumbnail span {
  background: var(--accent);
  mask-size: 100%;
}
</style>
