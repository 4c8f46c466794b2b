<script setup lang="ts">
import { ClipboardPaste } from "@lucide/vue";
import { computed, ref, useTemplateRef, watch, watchPostEffect } from "vue";

import { byKey, matches } from "../actions";
import PatternThumbnail from "../components/PatternThumbnail.vue";
import SearchField from "../components/SearchField.vue";
import type { LibraryEntry } from "../generated/protocol";
import { send } from "../session";
import { catalogue, focusBoard, isNarrow, ui, view } from "../state";

const query = ref("");
const panel = useTemplateRef("panel");

watch(query, () => panel.value?.scrollTo(0, 0));
watchPostEffect(() => {
  const box = panel.value?.querySelector("input");
  if (!ui.wantsLibrarySearch || !box) return;
  ui.wantsLibrarySearch = false;
  box.focus();
  box.select();
});

/** Those found by name come first, and then those found by kind. */
const kinds = computed(() => {
  const rank = ({ name, kind }: LibraryEntry) =>
    name.toLowerCase() === query.value.trim().toLowerCase()
      ? 0
      : 3 - Number(matches(query.value, name)) - Number(matches(query.value, name, kind));
  const found = catalogue.library.filter(({ name, kind, behaviour, description, discoverer }) =>
    matches(query.value, name, kind, behaviour, description, discoverer),
  );
  return byKey(
    found.sort((a, b) => rank(a) - rank(b)),
    (entry) => entry.kind,
  );
});

function take(type: "open-named" | "paste-named", name: string | undefined) {
  if (!name) return;
  send({ type, name });
  if (isNarrow()) ui.side = null;
  focusBoard();
}
</script>

<template>
  <div ref="panel">
    <header>
      <SearchField
        v-model="query"
        :label="`Search ${catalogue.library.length} patterns`"
        @keydown.enter.prevent="take('open-named', kinds[0]?.items[0]?.id)"
      />
    </header>
    <section v-for="{ key, items } in kinds" :key class="field">
      <h3>{{ key }}</h3>
      <ul>
        <li v-for="{ id, name, behaviour, description, discoverer, thumbnail } in items" :key="id">
          <button class="item" :disabled="!view.controls.can_edit" @click="take('open-named', id)">
            <PatternThumbnail :thumbnail />
            <span class="grow">
              <b>{{ name }}</b>
              <span v-if="behaviour" class="caption behaviour">{{ behaviour }}</span>
              <span class="caption">
                {{ description }}
                <i v-if="discoverer">{{ discoverer }}</i>
              </span>
            </span>
          </button>
          <button
            v-if="view.controls.can_edit"
            class="icon muted"
            title="Paste onto the board"
            :aria-label="`Paste ${name}`"
            @click="take('paste-named', id)"
          >
            <ClipboardPaste :size="15" />
          </button>
        </li>
      </ul>
    </section>
    <p v-if="!kinds.length" class="muted">No pattern matches “{{ query }}”.</p>
  </div>
</template>

<style scoped>
header {
  position: sticky;
  top: -12px;
  z-index: 1;
  margin: -12px -12px -8px;
  padding: 12px 12px 8px;
  background: var(--panel);
}

ul {
  margin: 0 -8px;
}

li {
  display: flex;
  align-items: center;
}

li .item {
  flex: 1;
  align-items: start;
  padding-right: 2px;
}

b {
  font-weight: 550;
}

.caption {
  display: block;
  font-weight: 400;
  line-height: 1.35;
}

.behaviour {
  color: var(--accent);
}

i {
  display: block;
  margin-top: 1px;
  font-style: normal;
  opacity: 0.85;
}

i::before {
  content: "Found by ";
}
</style>
