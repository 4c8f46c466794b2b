<script setup lang="ts">
import { X } from "@lucide/vue";
import { onBeforeUnmount, onMounted, useTemplateRef } from "vue";

import { focusBoard, ui } from "../state";

const { submit } = defineProps<{
  title: string;
  /** The label of the button that submits, if there is one. */
  confirm?: string;
  /** Returns `false` to keep the dialog open. */
  submit?: () => unknown;
}>();
const emit = defineEmits<{ dismiss: [] }>();

const dialog = useTemplateRef("dialog");

/** At once, so that the very next key reaches the board. */
function leave() {
  dialog.value?.close();
  focusBoard();
}

function close() {
  ui.dialog = ui.text = null;
}

function dismiss() {
  emit("dismiss");
  close();
}

function submitted() {
  if (submit?.() !== false) close();
}

onMounted(() => {
  dialog.value?.showModal();
  const first = dialog.value?.querySelector<HTMLElement>(".body :is(input, textarea, button)");
  first?.focus();
  if (first instanceof HTMLInputElement || first instanceof HTMLTextAreaElement) first.select();
  first?.scrollTo(0, 0);
});
onBeforeUnmount(leave);
</script>

<template>
  <dialog
    ref="dialog"
    class="card"
    :aria-label="title"
    @cancel.prevent="dismiss"
    @mousedown.self.prevent="dismiss"
  >
    <form @submit.prevent="submitted">
      <header class="row">
        <h2 class="grow">{{ title }}</h2>
        <button type="button" class="icon muted" aria-label="Close" @click="dismiss">
          <X :size="16" />
        </button>
      </header>
      <div class="body"><slot /></div>
      <footer v-if="confirm" class="row">
        <button type="button" class="outlined" @click="dismiss">Cancel</button>
        <button class="primary">{{ confirm }}</button>
      </footer>
    </form>
  </dialog>
</template>

<style scoped>
dialog {
  width: min(var(--width, 420px), 100vw - 16px);
  max-width: none;
  max-height: none;
  margin: var(--top) auto auto;
  padding: 0;
  background: var(--panel);
  box-shadow: var(--shadow);
  color: inherit;

  --top: 10dvh;
}

dialog::backdrop {
  background: #05070a73;
}

form {
  display: flex;
  flex-direction: column;
  max-height: calc(100dvh - 2 * var(--top));
}

header {
  padding: 10px 10px 6px 16px;
}

.body {
  display: flex;
  flex-direction: column;
  gap: 12px;
  padding: 2px 16px 16px;
  overflow-y: auto;
}

footer {
  justify-content: end;
  padding: 0 16px 16px;
}

footer button {
  padding: 0 14px;
}

@media (max-width: 760px), (max-height: 560px) {
  dialog {
    --top: 8px;
  }
}
</style>
