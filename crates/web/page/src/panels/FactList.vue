<script setup lang="ts">
import type { Fact } from "../generated/protocol";

defineProps<{ facts: Fact[] }>();
</script>

<template>
  <dl>
    <template v-for="{ label, value } in facts" :key="label">
      <dt class="muted">{{ label }}</dt>
      <dd class="number">{{ value }}</dd>
    </template>
  </dl>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: minmax(96px, max-content) 1fr;
  gap: 4px 12px;
}

dd {
  overflow-wrap: anywhere;
}
</style>
