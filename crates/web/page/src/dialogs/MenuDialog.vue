<script setup lang="ts">
import { ChevronDown } from "@lucide/vue";

import { act, menus } from "../actions";
import ActionRow from "../components/ActionRow.vue";
import type { Action } from "../generated/protocol";
import { ui } from "../state";
import ModalDialog from "./ModalDialog.vue";

function choose(action: Action) {
  ui.dialog = null;
  act(action);
}
</script>

<template>
  <ModalDialog title="lidka">
    <div>
      <details v-for="{ key, items } in menus" :key name="menu">
        <summary>{{ key }}<ChevronDown :size="16" class="muted" /></summary>
        <ActionRow v-for="info in items" :key="info.action" :info @click="choose(info.action)" />
      </details>
    </div>
  </ModalDialog>
</template>

<style scoped>
details {
  border-top: 1px solid var(--border);
}

summary {
  display: flex;
  align-items: center;
  justify-content: space-between;
  min-height: 44px;
  font-size: 14px;
  font-weight: 550;
  cursor: pointer;
}

details[open] summary svg {
  rotate: 180deg;
}
</style>
