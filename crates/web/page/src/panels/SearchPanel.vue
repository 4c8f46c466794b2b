<script setup lang="ts">
import { reactive } from "vue";

import type { SearchOptions } from "../generated/protocol";
import { send } from "../session";
import { catalogue, view } from "../state";
import JobProgress from "./JobProgress.vue";
import ObjectList from "./ObjectList.vue";

const options = reactive<SearchOptions>({ seed: "lidka_", soups: "10000", symmetry: "C1" });

function open(soup: string | undefined) {
  if (soup) send({ type: "open-named", name: soup });
}
</script>

<template>
  <div>
    <form class="stack" @submit.prevent="send({ type: 'start-search', options })">
      <h2>Search soups</h2>
      <p class="muted">
        Run random 16 × 16 soups in {{ view.controls.rule }} and count what they leave. The same
        seed gives the same soups.
      </p>
      <div class="row">
        <label class="field grow">
          <span class="caption">Seed</span>
          <input v-model="options.seed" required spellcheck="false" autocapitalize="off" />
        </label>
        <label class="field grow">
          <span class="caption">Soups</span>
          <input v-model="options.soups" required />
        </label>
        <label class="field grow">
          <span class="caption">Symmetry</span>
          <select v-model="options.symmetry">
            <option v-for="name in catalogue.soup_symmetries" :key="name">{{ name }}</option>
          </select>
        </label>
      </div>
      <JobProgress kind="search"><button class="primary">Start search</button></JobProgress>
      <p v-if="view.search" class="number" role="status">{{ view.search.summary }}</p>
    </form>

    <template v-if="view.search">
      <section v-if="view.search.finds.length" class="field">
        <h3>Finds</h3>
        <ul class="finds">
          <li v-for="{ text, soup } in view.search.finds" :key="text + soup">
            <button class="item" title="Open this soup" @click="open(soup)">{{ text }}</button>
          </li>
        </ul>
      </section>
      <section class="field" aria-label="Objects">
        <h3>Objects</h3>
        <p class="caption">Click one to open a soup that makes it.</p>
        <ObjectList :rows="view.search.rows" @choose="open($event.samples[0])" />
      </section>
    </template>
  </div>
</template>

<style scoped>
p {
  overflow-wrap: anywhere;
}

.finds {
  max-height: 156px;
  margin: 0 -8px;
  overflow-y: auto;
  overflow-wrap: anywhere;
}
</style>
