<script setup lang="ts">
import { ref } from "vue";

import { send } from "../session";
import ModalDialog from "./ModalDialog.vue";

const generation = ref("");
</script>

<template>
  <ModalDialog
    title="Go to generation"
    confirm="Go"
    :submit="() => send({ type: 'go-to', generation })"
  >
    <input v-model="generation" aria-label="Generation" required autocomplete="off" />
    <p class="muted">Such as 1000, 1e12 or 2^100. With + or - in front, it counts from now.</p>
  </ModalDialog>
</template>
