<script setup lang="ts">
import { computed, ref } from "vue";

import { actions, byKey, keyLabel, matches } from "../actions";
import SearchField from "../components/SearchField.vue";
import ModalDialog from "./ModalDialog.vue";

const query = ref("");
const sections = computed(() =>
  byKey(
    actions.value.filter(({ label, help, keys }) =>
      matches(query.value, label, help, ...keys, ...keys.map(keyLabel)),
    ),
    (info) => info.menu,
  ),
);
</script>

<template>
  <ModalDialog title="Keys and help" class="help">
    <p class="muted">
      A live cell with two or three live neighbours survives, and a dead one with exactly three
      comes to life. Click or drag to draw. The wheel or a pinch zooms; the middle button, the right
      button or two fingers pan. Drop a file on the board to open it.
    </p>
    <SearchField v-model="query" label="Find a command or a key" />
    <div class="columns">
      <section v-for="{ key, items } in sections" :key>
        <h3>{{ key }}</h3>
        <div v-for="{ action, label, help, keys } in items" :key="action" class="row">
          <span class="grow">
            {{ label }}
            <span class="caption">{{ help }}</span>
          </span>
          <span class="keys">
            <kbd v-for="chord in keys" :key="chord">{{ keyLabel(chord) }}</kbd>
          </span>
        </div>
      </section>
    </div>
    <p v-if="!sections.length" class="muted">Nothing matches “{{ query }}”.</p>
  </ModalDialog>
</template>

<style scoped>
.help {
  --width: 860px;
}

section {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(min(320px, 100%), 1fr));
  gap: 0 32px;
}

h3 {
  grid-column: 1 / -1;
  margin-bottom: 4px;
  padding: 14px 0 4px;
  border-bottom: 1px solid var(--border);
}

section:first-child h3 {
  padding-top: 2px;
}

.row {
  align-items: start;
  padding: 4px 0;
}

.caption {
  display: block;
  font-weight: 400;
}

.keys {
  display: flex;
  flex-wrap: wrap;
  gap: 4px;
  justify-content: end;
  max-width: 50%;
}

kbd {
  background: var(--raised);
  color: var(--text);
}
</style>
