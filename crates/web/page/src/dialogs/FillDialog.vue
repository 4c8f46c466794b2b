<script setup lang="ts">
import { reactive } from "vue";

import type { FillSymmetry } from "../generated/protocol";
import { send } from "../session";
import { catalogue } from "../state";
import ModalDialog from "./ModalDialog.vue";

const fill = reactive({ density: 50, symmetry: "none" as FillSymmetry, seed: "" });
</script>

<template>
  <ModalDialog
    title="Random fill"
    confirm="Fill"
    :submit="() => send({ type: 'random-fill', ...fill })"
  >
    <label class="field">
      <span class="caption">Density: {{ fill.density }}%</span>
      <input v-model.number="fill.density" type="range" min="1" max="100" />
    </label>
    <label class="field">
      <span class="caption">Symmetry</span>
      <select v-model="fill.symmetry">
        <option v-for="[value, label] in catalogue.fill_symmetries" :key="value" :value>
          {{ label }}
        </option>
      </select>
    </label>
    <label class="field">
      <span class="caption">Seed</span>
      <input v-model="fill.seed" placeholder="Any text, to repeat a fill" />
    </label>
  </ModalDialog>
</template>
