<script setup lang="ts">
import { css } from "../paint";
import { view } from "../state";
</script>

<template>
  <ul v-if="view.controls.legend.length" class="card row wrap caption" aria-label="Key to colours">
    <li v-for="[meaning, colour] in view.controls.legend" :key="meaning" class="row">
      <span :style="{ background: css(colour) }" />{{ meaning }}
    </li>
  </ul>
</template>

<style scoped>
ul {
  gap: 2px 12px;
  padding: 6px 10px;
}

li {
  gap: 5px;
}

span {
  width: 10px;
  height: 10px;
  border-radius: 3px;
}
</style>
