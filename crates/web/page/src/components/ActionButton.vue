<script setup lang="ts">
import { computed } from "vue";

import { act, iconOf, infoOf, isChecked, isEnabled, keyLabel } from "../actions";
import type { Action } from "../generated/protocol";

const { action } = defineProps<{
  action: Action;
  /** Show the label beside the icon. */
  labelled?: boolean;
  /** It is on or off. */
  toggle?: boolean;
}>();

const info = computed(() => infoOf(action));
const tip = computed(() => {
  const { label, keys, help } = info.value;
  return `${label}${keys[0] ? ` (${keyLabel(keys[0])})` : ""}\n${help}`;
});
</script>

<template>
  <button
    type="button"
    :class="labelled ? 'outlined' : { icon: !$slots.default }"
    :title="tip"
    :aria-label="$slots.default ? undefined : info.label"
    :aria-pressed="toggle ? isChecked(action) : undefined"
    :disabled="!isEnabled(action)"
    @click="act(action)"
  >
    <slot>
      <component :is="iconOf(info)" v-if="info.icon" :size="16" />
      <template v-if="labelled">{{ info.label }}</template>
    </slot>
  </button>
</template>
