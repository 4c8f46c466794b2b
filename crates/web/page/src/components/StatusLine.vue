<script setup lang="ts">
import { Users } from "@lucide/vue";
import { computed } from "vue";

import { connection, view } from "../state";
import ActionButton from "./ActionButton.vue";

const activity = computed(() => {
  if (!connection.online) return "Offline";
  if (!view.status.running) return "Paused";
  return view.status.backwards ? "Rewinding" : "Running";
});

const company = computed(() => {
  const { others } = view.controls;
  return others ? `${others} ${others === 1 ? "other" : "others"} here` : "Only you";
});
</script>

<template>
  <footer class="row muted">
    <span :class="['row activity', activity.toLowerCase()]" role="status" data-testid="activity">
      {{ activity }}
    </span>
    <ActionButton action="change-rule" class="rule">
      <span class="clipped" data-testid="rule">{{ view.controls.rule }}</span>
    </ActionButton>
    <span v-if="view.status.population !== '0'" class="number clipped wide-only">{{
      view.status.size
    }}</span>
    <span class="number clipped wide-only" data-testid="cell">{{ view.pointer.cell }}</span>
    <span class="grow" />
    <span v-if="view.pointer.lesson" class="lesson">{{ view.pointer.lesson }}</span>
    <span class="row company" data-testid="company"><Users :size="13" />{{ company }}</span>
  </footer>
</template>

<style scoped>
footer {
  grid-area: status;
  gap: 0 16px;
  min-height: 26px;
  padding: 0 12px;
  border-top: 1px solid var(--border);
  font-size: 12px;
}

.activity,
.company {
  flex: none;
  gap: 6px;
}

.activity {
  width: 76px;
}

.activity::before {
  flex: none;
  width: 8px;
  height: 8px;
  border-radius: 50%;
  background: var(--muted);
  content: "";
}

.running::before,
.rewinding::before {
  background: var(--accent);
  box-shadow: 0 0 0 3px var(--tint);
}

.offline::before {
  background: var(--warn);
}

button.rule {
  flex: initial;
  max-width: 260px;
  min-height: 20px;
  padding: 0 8px;
  background: var(--hover);
  color: var(--text);
  opacity: 1;
}

.lesson {
  overflow: hidden;
  color: var(--text);
  text-overflow: ellipsis;
  white-space: nowrap;
}

@media (max-width: 760px) {
  footer {
    position: relative;
    gap: 8px;
    min-height: 32px;
  }

  .lesson {
    position: absolute;
    inset: 0;
    display: grid;
    align-items: center;
    padding: 0 12px;
    background: var(--panel);
    line-height: 1.2;
    white-space: normal;
  }
}
</style>
