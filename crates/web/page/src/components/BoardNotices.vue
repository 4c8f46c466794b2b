<script setup lang="ts">
import { CircleAlert, Eye, Info, LoaderCircle, TriangleAlert, WifiOff, X } from "@lucide/vue";
import { computed } from "vue";

import { send } from "../session";
import { connection, dismiss, toasts, view } from "../state";
import ActionButton from "./ActionButton.vue";
import QuestionChoices from "./QuestionChoices.vue";

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert };

/** The other jobs show in their own panels, or are too brief to mention. */
const jobs = computed(() =>
  view.jobs.filter((job) => ["open", "save", "edit", "go-to"].includes(job.kind)),
);

/** The server's hints speak of clicks and keys. */
const hint = computed(() => {
  const { hint, floating } = view.controls;
  if (!hint || !matchMedia("(pointer: coarse)").matches) return hint;
  return floating
    ? "Drag the paste to its place."
    : "Tap or drag to draw cells, then run them. Two fingers pan and zoom.";
});
</script>

<template>
  <div class="stack" aria-live="polite">
    <p v-if="!connection.online" class="card floating warning" role="alert">
      <WifiOff :size="16" />{{ connection.refusal || "Connection lost. Reconnecting…" }}
    </p>
    <template v-else>
      <div v-if="view.offer" class="card floating wrap">
        {{ view.offer.text }}
        <QuestionChoices :question="view.offer" />
      </div>
      <p v-else-if="!view.controls.can_edit" class="card floating">
        <Eye :size="16" />You are watching.
        <ActionButton action="fork" class="link">Edit your own copy</ActionButton>
      </p>
      <p v-else-if="hint" class="card floating hint">{{ hint }}</p>
      <p v-if="view.status.message" class="card floating hint message">
        <Info :size="16" />{{ view.status.message }}
      </p>
      <p v-for="{ kind, label } in jobs" :key="kind" class="card floating job">
        <LoaderCircle :size="16" class="spinning" />{{ label }}
        <button class="link" @click="send({ type: 'cancel-job', kind })">Cancel</button>
      </p>
    </template>
    <p v-for="{ id, level, text } in toasts" :key="id" :class="['card floating', level]">
      <component :is="ICONS[level]" :size="16" />{{ text }}
      <button class="icon muted" aria-label="Dismiss" @click="dismiss(id)"><X :size="14" /></button>
    </p>
  </div>
</template>

<style scoped>
.stack {
  align-items: center;
}

.floating {
  gap: 4px 8px;
  justify-content: center;
  max-width: min(640px, 100%);
  min-height: 36px;
  padding: 2px 14px;
  overflow-wrap: anywhere;
}

.floating:has(button) {
  padding-right: 3px;
}

.wrap {
  padding-block: 4px;
}

/* A stroke may begin beneath it. */
.hint {
  padding-block: 7px;
  color: var(--muted);
  text-align: center;
  pointer-events: none;
}

.message {
  color: var(--text);
}

.floating > svg {
  color: var(--accent);
}

.warning > svg {
  color: var(--warn);
}

.error > svg {
  color: var(--danger);
}

.link {
  color: var(--accent);
  font-weight: 600;
}

/* Most jobs end before anyone could read about them. */
.job {
  animation: appear 300ms step-end;
}

.spinning {
  animation: spin 1s linear infinite;
}

@keyframes appear {
  from {
    visibility: hidden;
  }
}

@keyframes spin {
  to {
    rotate: 1turn;
  }
}
</style>
