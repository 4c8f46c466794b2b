<script setup lang="ts">
import { Menu, Moon, PanelBottom, PanelRight, Search, Share2, Sun } from "@lucide/vue";

import logo from "../../../../../assets/lidka.svg";
import { infoOf, keyLabel } from "../actions";
import { ui, view } from "../state";
import ActionButton from "./ActionButton.vue";
import BoardTabs from "./BoardTabs.vue";
import MenuBar from "./MenuBar.vue";
</script>

<template>
  <header>
    <h1 class="row wide-only"><img :src="logo" alt="" width="20" height="20" />lidka</h1>
    <button class="icon narrow-only" aria-label="Menu" @click="ui.dialog = 'menu'">
      <Menu :size="18" />
    </button>
    <MenuBar class="wide-only" />
    <BoardTabs class="grow" />
    <ActionButton action="palette" class="outlined find wide-only" aria-label="Find a command">
      <Search :size="14" />
      <span>Find a command</span>
      <kbd>{{ keyLabel(infoOf("palette").keys[0] ?? "") }}</kbd>
    </ActionButton>
    <ActionButton action="share" class="share" aria-label="Share">
      <Share2 :size="15" /><span class="wide-only">Share</span>
    </ActionButton>
    <ActionButton action="dark" class="icon" aria-label="Light or dark">
      <component :is="view.controls.dark ? Sun : Moon" :size="16" />
    </ActionButton>
    <button
      class="icon"
      aria-label="Side panel"
      title="Side panel"
      :aria-pressed="ui.side !== null"
      @click="ui.side = ui.side ? null : 'library'"
    >
      <PanelRight :size="16" class="wide-only" />
      <PanelBottom :size="16" class="narrow-only" />
    </button>
  </header>
</template>

<style scoped>
header {
  display: flex;
  grid-area: top;
  gap: 6px;
  align-items: center;
  min-height: 44px;
  padding: 2px 8px;
  border-bottom: 1px solid var(--border);
}

h1 {
  padding: 0 6px 0 4px;
  font-size: 15px;
  font-weight: 650;
}

.find {
  color: var(--muted);
}

.share {
  color: var(--accent);
  font-weight: 600;
}

@media (min-width: 761px) {
  .share {
    border-color: var(--accent);
  }

  nav {
    padding-left: 10px;
    border-left: 1px solid var(--border);
  }
}

@media (max-width: 1100px) {
  .find :is(span, kbd) {
    display: none;
  }
}

@media (max-width: 760px) {
  header {
    gap: 2px;
    padding-inline: 4px;
  }
}
</style>
