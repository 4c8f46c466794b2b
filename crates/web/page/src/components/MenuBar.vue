<script setup lang="ts">
import { nextTick, ref, useTemplateRef } from "vue";

import { act, menus } from "../actions";
import type { Action, Menu } from "../generated/protocol";
import { focusBoard } from "../state";
import ActionRow from "./ActionRow.vue";

const bar = useTemplateRef("bar");
const open = ref<Menu>();

const all = (selector: string) => [...(bar.value?.querySelectorAll<HTMLElement>(selector) ?? [])];

function close() {
  open.value = undefined;
  focusBoard();
}

function choose(action: Action) {
  close();
  act(action);
}

/** Safari does not focus a button that is clicked. */
function reveal(menu: Menu, event: Event) {
  open.value = menu;
  (event.currentTarget as HTMLElement).focus();
}

function moveAcross(index: number) {
  const next = index % menus.value.length;
  if (open.value) open.value = menus.value.at(next)?.key;
  all(".title").at(next)?.focus();
}

async function moveDown(menu: Menu, step: 1 | -1) {
  open.value = menu;
  await nextTick();
  const items = all("[role=menu] button:enabled");
  const here = items.indexOf(document.activeElement as HTMLElement);
  items.at(here < 0 ? Math.min(step, 0) : (here + step) % items.length)?.focus();
}

function left(event: FocusEvent) {
  if (!bar.value?.contains(event.relatedTarget as Node | null)) open.value = undefined;
}
</script>

<template>
  <div
    ref="bar"
    role="menubar"
    aria-label="Commands"
    @focusout="left"
    @mousedown.prevent
    @keydown.esc.prevent="close"
  >
    <div
      v-for="({ key, items }, index) in menus"
      :key
      class="menu"
      role="none"
      @keydown.left.prevent="moveAcross(index - 1)"
      @keydown.right.prevent="moveAcross(index + 1)"
      @keydown.down.prevent="moveDown(key, 1)"
      @keydown.up.prevent="moveDown(key, -1)"
    >
      <button
        class="title"
        role="menuitem"
        aria-haspopup="menu"
        :aria-expanded="open === key"
        :tabindex="index ? -1 : 0"
        @click="open === key ? close() : reveal(key, $event)"
        @pointerenter="open && $event.pointerType === 'mouse' && reveal(key, $event)"
      >
        {{ key }}
      </button>
      <div v-if="open === key" class="card" role="menu" :aria-label="key">
        <template v-for="(info, row) in items" :key="info.action">
          <hr v-if="row && items[row - 1]?.group !== info.group" />
          <ActionRow
            :info
            role="menuitem"
            tabindex="-1"
            :title="info.help"
            @click="choose(info.action)"
          />
        </template>
      </div>
    </div>
  </div>
</template>

<style scoped>
[role="menubar"] {
  display: flex;
}

.menu {
  position: relative;
}

.title {
  padding: 0 8px;
}

.title[aria-expanded="true"] {
  outline: none;
  background: var(--hover);
}

[role="menu"] {
  position: absolute;
  top: calc(100% + 4px);
  z-index: 10;
  display: flex;
  flex-direction: column;
  width: 290px;
  max-height: calc(100dvh - 56px);
  padding: 4px;
  overflow-y: auto;
  box-shadow: var(--shadow);
}

hr {
  margin: 4px 8px;
  border: none;
  border-top: 1px solid var(--border);
}

@media (pointer: fine) {
  [role="menu"] {
    --control: 26px;
  }
}
</style>
