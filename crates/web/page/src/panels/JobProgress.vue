<script setup lang="ts">
import { computed } from "vue";

import type { JobKind } from "../generated/protocol";
import { send } from "../session";
import { view } from "../state";

const { kind } = defineProps<{ kind: JobKind }>();
const job = computed(() => view.jobs.find((job) => job.kind === kind));
</script>

<template>
  <div v-if="job" class="row">
    <label class="grow">
      <span class="caption">{{ job.label }}</span>
      <progress v-if="job.progress === null" />
      <progress v-else :value="job.progress" />
    </label>
    <button type="button" class="outlined" @click="send({ type: 'cancel-job', kind })">Stop</button>
  </div>
  <slot v-else />
</template>
