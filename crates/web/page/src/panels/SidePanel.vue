<script setup lang="ts">
import { Cpu, Eye, Library, ScanSearch, Telescope } from "@lucide/vue";
import type { Component } from "vue";

import { ui, type SideTab } from "../state";
import EnginePanel from "./EnginePanel.vue";
import InspectPanel from "./InspectPanel.vue";
import LibraryPanel from "./LibraryPanel.vue";
import SearchPanel from "./SearchPanel.vue";
import ViewPanel from "./ViewPanel.vue";

const TABS: Record<SideTab, { label: string; icon: Component; panel: Component }> = {
  library: { label: "Library", icon: Library, panel: LibraryPanel },
  inspect: { label: "Inspect", icon: ScanSearch, panel: InspectPanel },
  search: { label: "Search", icon: Telescope, panel: SearchPanel },
  view: { label: "View", icon: Eye, panel: ViewPanel },
  engine: { label: "Engine", icon: Cpu, panel: EnginePanel },
};
</script>

<template>
  <aside v-if="ui.side" :aria-label="TABS[ui.side].label">
    <nav aria-label="Panels">
      <button
        v-for="({ label, icon }, tab) in TABS"
        :key="tab"
        :aria-current="tab === ui.side"
        @click="ui.side = tab"
      >
        <component :is="icon" :size="16" />{{ label }}
      </button>
    </nav>
    <KeepAlive>
      <component :is="TABS[ui.side].panel" class="panel" />
    </KeepAlive>
  </aside>
</template>

<style scoped>
aside {
  display: flex;
  flex-direction: column;
  grid-area: side;
  width: 320px;
  border-left: 1px solid var(--border);
}

nav {
  display: flex;
  padding: 0 4px;
  border-bottom: 1px solid var(--border);
}

nav button {
  flex: 1;
  flex-direction: column;
  gap: 2px;
  padding: 8px 0 5px;
  border: none;
  border-radius: 0;
  color: var(--muted);
  font-size: 11px;
}

nav button[aria-current="true"] {
  box-shadow: inset 0 -2px var(--accent);
  color: var(--accent);
}

.panel {
  display: flex;
  flex: 1;
  flex-direction: column;
  gap: 20px;
  padding: 12px;
  overflow-y: auto;
}

@media (max-width: 760px) {
  aside {
    width: auto;
    height: 42dvh;
    border-top: 1px solid var(--border);
    border-left: none;
  }
}
</style>
