<script setup lang="ts">
import FactList from "../panels/FactList.vue";
import { view } from "../state";
</script>

<template>
  <section class="card stack" aria-label="Universe at work">
    <h3>Universe at work</h3>
    <FactList :facts="view.engine.facts" />
    <p v-if="view.engine.restarts.length" class="danger">{{ view.engine.restarts.at(-1) }}</p>
  </section>
</template>

<style scoped>
section {
  width: 260px;
  padding: 10px 12px;
  font-size: 12px;
}
</style>
