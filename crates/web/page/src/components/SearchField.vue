<script setup lang="ts">
import { Search } from "@lucide/vue";

defineOptions({ inheritAttrs: false });
defineProps<{ label: string }>();
const query = defineModel<string>({ required: true });
</script>

<template>
  <div class="search">
    <Search :size="14" />
    <input
      v-model="query"
      v-bind="$attrs"
      :placeholder="label"
      :aria-label="label"
      autocomplete="off"
      autocapitalize="off"
      spellcheck="false"
    />
  </div>
</template>

<style scoped>
.search {
  position: relative;
  display: flex;
  align-items: center;
}

svg {
  position: absolute;
  left: 9px;
  color: var(--muted);
}

.search input {
  padding-left: 30px;
}
</style>
