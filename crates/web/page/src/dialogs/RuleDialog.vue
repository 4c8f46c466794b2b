<script setup lang="ts">
import { computed, ref, useTemplateRef, watch } from "vue";

import { matches } from "../actions";
import { send } from "../session";
import { catalogue, ui, view } from "../state";
import ModalDialog from "./ModalDialog.vue";

const current = view.controls.rule;
const gridOf = (rule: string) => /:.*/.exec(rule)?.[0] ?? "";
const field = useTemplateRef("field");
const text = ref(current);
/** What was last typed. A pick leaves it, so that the list stays put under the pointer. */
const query = ref("");
watch(text, () => send({ type: "check-rule", text: text.value }), { immediate: true });

const check = computed(() => view.rule_check);

/** The text before, at and after the character that is wrong. */
const fault = computed(() => {
  const at = check.value?.position ?? null;
  if (at === null) return null;
  const characters = [...(check.value?.text ?? "")];
  return [characters.slice(0, at), [characters[at] ?? " "], characters.slice(at + 1)].map((part) =>
    part.join(""),
  );
});

const suggestions = computed(() => {
  const found = catalogue.rules.filter(({ name, rule }) => matches(query.value, name, rule));
  return found.length ? found : catalogue.rules;
});

function submit() {
  if (check.value?.text === text.value && !check.value.valid) return false;
  send({ type: "set-rule", text: text.value });
}

/** A click fills the box and a double click applies it, even if the verdict has moved the list. */
function choose(rule: string, { detail: clicks }: MouseEvent) {
  if (clicks < 2) {
    text.value = rule + (gridOf(text.value) || gridOf(current));
    field.value?.focus();
  } else if (submit() !== false) ui.dialog = null;
}
</script>

<template>
  <ModalDialog title="Change rule" confirm="Apply" :submit class="rules">
    <div class="field">
      <input
        ref="field"
        v-model="text"
        aria-label="Rule"
        aria-describedby="verdict"
        :aria-invalid="check?.valid === false"
        required
        autocomplete="off"
        autocapitalize="off"
        spellcheck="false"
        @input="query = text"
      />
      <p id="verdict" :class="check?.valid === false ? 'danger' : 'muted'" role="status">
        <code v-if="fault"
          >{{ fault[0] }}<mark>{{ fault[1] }}</mark
          >{{ fault[2] }}</code
        >
        {{ check?.message }}
      </p>
    </div>
    <ul class="card" aria-label="Well-known rules">
      <li v-for="{ name, rule, description } in suggestions" :key="name">
        <button
          type="button"
          class="item"
          :aria-pressed="text === rule + gridOf(text)"
          @click="choose(rule, $event)"
        >
          <span>{{ name }}</span>
          <code class="muted clipped">{{ rule }}</code>
          <span class="caption">{{ description }}</span>
        </button>
      </li>
    </ul>
    <p class="caption">For edges, add a grid: B3/S23:T64,64 is a torus, and :P64,64 a plane.</p>
  </ModalDialog>
</template>

<style scoped>
.rules {
  --width: 480px;
}

#verdict {
  min-height: 42px;
  padding-top: 4px;
  overflow-wrap: anywhere;
}

#verdict code {
  display: block;
  color: var(--text);
  white-space: pre-wrap;
}

mark {
  border-radius: 2px;
  background: var(--danger);
  color: var(--panel);
}

ul {
  height: 260px;
  padding: 4px;
  overflow-y: auto;
}

li .item {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  gap: 0 16px;
}

li .caption {
  grid-column: 1 / -1;
  font-weight: 400;
}

li code {
  text-align: end;
}
</style>
