<script setup lang="ts">
import { watch } from "vue";

import logo from "../../../../assets/lidka.svg";
import BoardStage from "./components/BoardStage.vue";
import StatusLine from "./components/StatusLine.vue";
import TopBar from "./components/TopBar.vue";
import TransportBar from "./components/TransportBar.vue";
import DialogHost from "./dialogs/DialogHost.vue";
import { listenToKeyboard } from "./keyboard";
import SidePanel from "./panels/SidePanel.vue";
import { connection, ui } from "./state";

watch(() => connection.joined, listenToKeyboard, { once: true });
</script>

<template>
  <div v-if="connection.joined" class="app">
    <TopBar />
    <SidePanel v-if="ui.side" />
    <TransportBar />
    <StatusLine />
    <!-- Last, because Tab steps the board: from there, Shift+Tab reaches everything else. -->
    <BoardStage />
    <DialogHost />
  </div>
  <div v-else class="splash stack">
    <img :src="logo" alt="lidka" width="48" height="48" />
    <p role="status">{{ connection.refusal || "Connecting…" }}</p>
  </div>
</template>

<style scoped>
.app {
  display: grid;
  grid-template:
    "top top" auto
    "stage side" minmax(0, 1fr)
    "transport transport" auto
    "status status" auto / minmax(0, 1fr) auto;
  height: 100%;
  padding: env(safe-area-inset-top) env(safe-area-inset-right) env(safe-area-inset-bottom)
    env(safe-area-inset-left);
}

@media (max-width: 760px) {
  .app {
    grid-template:
      "top" auto
      "stage" minmax(0, 1fr)
      "side" auto
      "transport" auto
      "status" auto / minmax(0, 1fr);
  }
}

.splash {
  gap: 16px;
  align-items: center;
  justify-content: center;
  height: 100%;
  padding: 32px;
  color: var(--muted);
  font-size: 15px;
  text-align: center;
}
</style>
