<script setup lang="ts">
import { ref } from "vue";

import { send } from "../session";
import type { TextDialog } from "../state";
import LinkField from "./LinkField.vue";
import ModalDialog from "./ModalDialog.vue";

defineProps<{ dialog: TextDialog }>();
const text = ref("");
</script>

<template>
  <ModalDialog
    v-if="dialog.kind === 'paste'"
    title="Paste a pattern"
    :confirm="dialog.open ? 'Open' : 'Paste'"
    :submit="() => send({ type: 'open' in dialog && dialog.open ? 'open-text' : 'paste', text })"
  >
    <p class="muted">The browser keeps its clipboard from this page, so paste the text here.</p>
    <textarea v-model="text" aria-label="Pattern" rows="8" required spellcheck="false" />
  </ModalDialog>
  <ModalDialog v-else-if="dialog.kind === 'copy'" title="Copy the pattern">
    <p class="muted">The browser keeps its clipboard from this page, so copy the text from here.</p>
    <textarea :value="dialog.text" aria-label="Pattern" rows="8" readonly />
  </ModalDialog>
  <ModalDialog v-else title="Link to this moment">
    <p class="muted">It opens this pattern, generation and view on a private board.</p>
    <LinkField label="Link" :link="dialog.text" />
  </ModalDialog>
</template>

<style scoped>
textarea {
  padding: 8px;
  font-family: ui-monospace, Menlo, Consolas, monospace;
  resize: vertical;
}
</style>
