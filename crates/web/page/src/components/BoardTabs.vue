<script setup lang="ts">
import { Lock, Users, X } from "@lucide/vue";
import { useTemplateRef, watch } from "vue";

import { send } from "../session";
import { view } from "../state";
import ActionButton from "./ActionButton.vue";

const strip = useTemplateRef("strip");

function revealActive() {
  strip.value?.querySelector(".on")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

watch(() => view.tabs, revealActive, { flush: "post" });
</script>

<template>
  <nav ref="strip" aria-label="Boards">
    <div v-for="(tab, index) in view.tabs" :key="tab.board" :class="['tab', { on: tab.active }]">
      <button
        class="name"
        :aria-current="tab.active"
        :title="tab.board ? 'A private board' : 'The shared board'"
        @click="send({ type: 'show-tab', index })"
      >
        <component :is="tab.board ? Lock : Users" :size="13" />
        <span class="clipped">{{ tab.title }}</span>
        <span v-if="tab.unsaved" class="unsaved" role="img" aria-label="Not saved" />
      </button>
      <button
        v-if="tab.board && tab.active"
        class="icon close"
        :aria-label="`Close ${tab.title}`"
        @click="send({ type: 'close-tab', index })"
      >
        <X :size="13" />
      </button>
    </div>
    <ActionButton action="new-tab" class="wide-only muted" />
  </nav>
</template>

<style scoped>
nav {
  display: flex;
  gap: 2px;
  overflow-x: auto;
  scrollbar-width: none;
}

.tab {
  display: flex;
  flex: 0 1 auto;
  min-width: 88px;
  max-width: min(220px, 100%);
  border-radius: 6px;
  color: var(--muted);
}

.tab.on {
  flex-shrink: 0;
  background: var(--hover);
  color: var(--text);
}

.name {
  flex: 1;
  justify-content: start;
  min-width: 0;
}

.name:has(+ .close) {
  padding-right: 2px;
}

.unsaved {
  flex: none;
  width: 6px;
  height: 6px;
  border-radius: 50%;
  background: var(--muted);
}

.close {
  min-width: 26px;
}
</style>
