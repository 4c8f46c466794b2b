<script setup lang="ts">
import ActionButton from "../components/ActionButton.vue";
import { view } from "../state";
import FactList from "./FactList.vue";
</script>

<template>
  <div>
    <section class="stack">
      <h2>Engine</h2>
      <FactList :facts="view.engine.facts" />
      <ActionButton action="overlay" labelled toggle />
    </section>
    <section class="stack">
      <h3>Restarts</h3>
      <p v-for="(cause, index) in view.engine.restarts" :key="index" class="danger">{{ cause }}</p>
      <p v-if="!view.engine.restarts.length" class="muted">
        None. If a worker fails, it starts again from the last checkpoint and nothing is lost.
      </p>
    </section>
  </div>
</template>
