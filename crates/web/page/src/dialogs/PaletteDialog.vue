<script setup lang="ts">
import { computed, ref, watch } from "vue";

import { act, actions, isEnabled, matches } from "../actions";
import ActionRow from "../components/ActionRow.vue";
import SearchField from "../components/SearchField.vue";
import type { ActionInfo } from "../generated/protocol";
import { ui } from "../state";
import ModalDialog from "./ModalDialog.vue";

const query = ref("");
const chosen = ref(0);

/** A match in the label comes before one in the help. */
const found = computed(() => {
  const rank = ({ label }: ActionInfo) =>
    label.toLowerCase().startsWith(query.value.toLowerCase())
      ? 0
      : 2 - Number(matches(query.value, label));
  return actions.value
    .filter(({ action }) => action !== "palette" && isEnabled(action))
    .filter(({ label, help, menu }) => matches(query.value, label, help, menu))
    .sort((a, b) => rank(a) - rank(b));
});

watch(query, () => (chosen.value = 0));

function move(step: number) {
  chosen.value = (chosen.value + step + found.value.length) % found.value.length || 0;
  document.getElementById(`command-${chosen.value}`)?.scrollIntoView({ block: "nearest" });
}

function choose(info: ActionInfo | undefined) {
  if (!info) return;
  ui.dialog = null;
  act(info.action);
}
</script>

<template>
  <ModalDialog title="Commands" class="palette">
    <SearchField
      v-model="query"
      label="Find a command"
      role="combobox"
      aria-expanded="true"
      aria-controls="commands"
      :aria-activedescendant="`command-${chosen}`"
      @keydown.down.prevent="move(1)"
      @keydown.up.prevent="move(-1)"
      @keydown.enter.prevent="choose(found[chosen])"
    />
    <div id="commands" role="listbox" aria-label="Commands">
      <ActionRow
        v-for="(info, index) in found"
        :id="`command-${index}`"
        :key="info.action"
        :info
        role="option"
        tabindex="-1"
        :aria-selected="index === chosen"
        @click="choose(info)"
      >
        <span class="help muted wide-only">{{ info.help }}</span>
      </ActionRow>
      <p v-if="!found.length" class="muted">No command matches “{{ query }}”.</p>
    </div>
  </ModalDialog>
</template>

<style scoped>
.palette {
  --width: 640px;
}

#commands {
  display: flex;
  flex-direction: column;
  max-height: 380px;
  overflow-y: auto;
}

[aria-selected="true"] {
  background: var(--tint);
}

.help {
  margin-left: 10px;
  font-size: 12px;
}
</style>
