<script setup lang="ts">
import { Check, Copy } from "@lucide/vue";
import { ref, useTemplateRef } from "vue";

import { copy } from "../effects";

const { link } = defineProps<{ label: string; link: string }>();
const field = useTemplateRef("field");
const isCopied = ref(false);

async function copyLink() {
  field.value?.select();
  isCopied.value = await copy(link);
}
</script>

<template>
  <div class="row">
    <label class="field grow">
      <span class="caption">{{ label }}</span>
      <input ref="field" :value="link" readonly @focus="field?.select()" />
    </label>
    <button type="button" class="outlined" @click="copyLink">
      <component :is="isCopied ? Check : Copy" :size="14" />{{ isCopied ? "Copied" : "Copy" }}
    </button>
  </div>
</template>

<style scoped>
.row {
  align-items: end;
}

button {
  width: 86px;
}
</style>
