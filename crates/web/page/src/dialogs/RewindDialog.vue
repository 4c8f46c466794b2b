<script setup lang="ts">
import { ref } from "vue";

import { send } from "../session";
import ModalDialog from "./ModalDialog.vue";

const generations = ref("4");
</script>

<template>
  <ModalDialog
    title="Rewind"
    confirm="Rewind"
    :submit="() => send({ type: 'rewind', generations })"
  >
    <p class="muted">Put the selected spaceships and oscillators where they were earlier.</p>
    <label class="field">
      <span class="caption">Generations</span>
      <input v-model="generations" required autocomplete="off" />
    </label>
  </ModalDialog>
</template>
