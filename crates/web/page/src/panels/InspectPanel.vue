<script setup lang="ts">
import { computed, useTemplateRef, watchPostEffect } from "vue";

import ActionButton from "../components/ActionButton.vue";
import PatternThumbnail from "../components/PatternThumbnail.vue";
import type { ObjectRow } from "../generated/protocol";
import { send } from "../session";
import { ui, view } from "../state";
import FactList from "./FactList.vue";
import JobProgress from "./JobProgress.vue";
import ObjectList from "./ObjectList.vue";

const facts = computed(() =>
  [
    { label: "Author", value: view.info.author ?? "" },
    { label: "Rule", value: view.controls.rule },
    { label: "Generation", value: view.status.generation },
    { label: "Population", value: view.status.population },
    { label: "Size", value: view.status.size },
  ].filter((fact) => fact.value),
);

function mark({ apgcode }: ObjectRow) {
  send({ type: "show-objects", apgcode: apgcode === view.census?.shown ? null : apgcode });
}

const sections = {
  info: useTemplateRef<HTMLElement>("info"),
  identify: useTemplateRef<HTMLElement>("identify"),
  census: useTemplateRef<HTMLElement>("census"),
};

/** Brings what was asked for into view, and again when its answer makes it taller. */
watchPostEffect(() => {
  void [view.identity?.title, view.census?.summary];
  sections[ui.inspecting].value?.scrollIntoView({ block: "nearest" });
});
</script>

<template>
  <div>
    <section ref="info" class="stack">
      <h2>{{ view.info.title }}</h2>
      <FactList :facts />
      <p v-if="view.info.comments.length" class="comments muted" tabindex="0">
        {{ view.info.comments.join("\n") }}
      </p>
    </section>

    <section ref="identify" class="stack" aria-label="Identity">
      <div class="row">
        <h3 class="grow">What is it?</h3>
        <ActionButton action="identify" labelled />
      </div>
      <JobProgress kind="identify">
        <div v-if="view.identity" class="card stack identity">
          <div class="row">
            <PatternThumbnail :thumbnail="view.identity.thumbnail" />
            <h2>{{ view.identity.title }}</h2>
          </div>
          <FactList :facts="view.identity.facts" />
        </div>
        <p v-else class="muted">
          Name the selection or the whole pattern, or click any object with the Inspect tool.
        </p>
      </JobProgress>
    </section>

    <section ref="census" class="stack" aria-label="Census">
      <div class="row">
        <h3 class="grow">What does it leave?</h3>
        <ActionButton action="census" labelled />
      </div>
      <JobProgress kind="census">
        <template v-if="view.census">
          <p>{{ view.census.summary }}</p>
          <ObjectList :rows="view.census.rows" :shown="view.census.shown" @choose="mark" />
        </template>
        <p v-else class="muted">Run a copy until it settles, and count the objects that remain.</p>
      </JobProgress>
    </section>
  </div>
</template>

<style scoped>
section {
  scroll-margin: 12px;
}

h2 {
  overflow-wrap: anywhere;
}

.comments {
  max-height: 240px;
  overflow: auto;
  font-size: 12px;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}

.identity {
  padding: 12px;
}

.identity .row {
  gap: 12px;
}
</style>
