<script setup lang="ts">
import { computed } from "vue";

import { act, actions, infoOf, isChecked, isEnabled } from "../actions";
import ActionButton from "../components/ActionButton.vue";
import { send } from "../session";
import { view } from "../state";

const themes = computed(() => actions.value.filter(({ action }) => action.startsWith("theme-")));
const toggles = computed(() => {
  const { menu, group } = infoOf("grid");
  return actions.value.filter((info) => info.menu === menu && info.group === group);
});

function lookAhead(event: Event) {
  const field = event.target as HTMLInputElement;
  if (field.reportValidity()) send({ type: "set-preview", generations: field.valueAsNumber });
}
</script>

<template>
  <div>
    <section class="stack">
      <h3>Theme</h3>
      <div class="themes">
        <ActionButton
          v-for="{ action, label } in themes"
          :key="action"
          :action
          class="outlined"
          toggle
        >
          {{ label.replace(/ theme$/, "") }}
        </ActionButton>
      </div>
    </section>
    <section class="stack">
      <h3>Show</h3>
      <label v-for="{ action, label, help } in toggles" :key="action" class="toggle">
        <input
          type="checkbox"
          :checked="isChecked(action)"
          :disabled="!isEnabled(action)"
          @change="act(action)"
        />
        <span>
          {{ label }}
          <span class="caption">{{ help }}</span>
        </span>
      </label>
    </section>
    <label class="field">
      <span class="caption">Generations that the collision preview looks ahead</span>
      <input
        type="number"
        min="1"
        max="100000"
        required
        :value="view.controls.preview_generations"
        @change="lookAhead"
      />
    </label>
  </div>
</template>

<style scoped>
.themes {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 6px;
}

.toggle {
  display: flex;
  gap: 10px;
  align-items: start;
  cursor: pointer;
}

.toggle:has(:disabled) {
  opacity: 0.5;
  cursor: default;
}

.toggle input {
  flex: none;
  width: 15px;
  height: 15px;
  margin-top: 2px;
}

.toggle .caption {
  display: block;
  font-weight: 400;
}
</style>
