<script setup lang="ts">
import { Lock, Users, X } from "@lucide/vue";

import { send } from "../session";
import { view } from "../state";
import ActionButton from "./ActionButton.vue";
</script>

<template>
  <nav aria-label="Boards">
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
        v-if="tab.board"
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
  min-width: 64px;
  max-width: 220px;
  border-radius: 6px;
  color: var(--muted);
}

.tab.on {
  flex-shrink: 0.2;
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
