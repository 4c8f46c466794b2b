<script setup lang="ts">
import { Check } from "@lucide/vue";

import { iconOf, isChecked, isEnabled, keyLabel } from "../actions";
import type { ActionInfo } from "../generated/protocol";

defineProps<{ info: ActionInfo }>();
</script>

<template>
  <button type="button" class="item" :disabled="!isEnabled(info.action)">
    <span class="sign">
      <Check v-if="isChecked(info.action)" class="on" :size="16" role="img" aria-label="On" />
      <component :is="iconOf(info)" v-else-if="info.icon" :size="16" />
    </span>
    <span class="grow clipped">{{ info.label }}<slot /></span>
    <span v-if="info.keys[0]" class="caption wide-only" aria-hidden="true">
      {{ keyLabel(info.keys[0]) }}
    </span>
  </button>
</template>

<style scoped>
button.item {
  padding-block: 0;
}

.sign {
  display: flex;
  flex: none;
  width: 16px;
  color: var(--muted);
}

.on {
  color: var(--accent);
}
</style>
