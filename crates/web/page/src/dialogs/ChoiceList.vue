<script setup lang="ts" generic="Value extends string">
defineProps<{ label: string; choices: [Value, string][] }>();
const chosen = defineModel<Value>({ required: true });
</script>

<template>
  <div class="field" role="radiogroup" :aria-label="label">
    <label v-for="[value, text] in choices" :key="value" class="row">
      <input v-model="chosen" type="radio" :name="label" :value />{{ text }}
    </label>
  </div>
</template>

<style scoped>
label {
  min-height: calc(var(--control) + 4px);
  padding: 0 10px;
  border: 1px solid var(--border);
  border-radius: 6px;
  background: var(--raised);
  cursor: pointer;
}

label:has(:checked) {
  border-color: var(--accent);
}
</style>
