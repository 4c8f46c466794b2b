<script setup lang="ts">
import type { Question } from "../generated/protocol";
import { send } from "../session";

defineProps<{ question: Question }>();
</script>

<template>
  <div class="row wrap">
    <button
      v-for="({ label, answer }, index) in question.choices"
      :key="answer"
      type="button"
      :class="index ? 'outlined' : 'primary'"
      @click="send({ type: 'answer', answer })"
    >
      {{ label }}
    </button>
  </div>
</template>

<style scoped>
@media (max-width: 480px) {
  button {
    flex: 1 1 40%;
  }
}
</style>
