<script setup lang="ts">
import PatternThumbnail from "../components/PatternThumbnail.vue";
import type { ObjectRow } from "../generated/protocol";

defineProps<{ rows: ObjectRow[]; shown?: string | null }>();
defineEmits<{ choose: [row: ObjectRow] }>();
</script>

<template>
  <ul>
    <!-- A search sends every row again with each batch, and only the counts change. -->
    <li v-for="row in rows" :key="row.apgcode" v-memo="[row.count, row.apgcode === shown]">
      <button
        class="item"
        :aria-pressed="shown === undefined ? undefined : row.apgcode === shown"
        @click="$emit('choose', row)"
      >
        <PatternThumbnail :thumbnail="row.thumbnail" />
        <span class="grow names">
          <span class="clipped">{{ row.name ?? row.apgcode }}</span>
          <span v-if="row.name" class="caption clipped">{{ row.apgcode }}</span>
        </span>
        <b class="number">{{ row.count }}</b>
      </button>
    </li>
  </ul>
</template>

<style scoped>
ul {
  --size: 36px;
  margin: 0 -8px;
}

li {
  display: flex;
}

.names {
  display: grid;
  line-height: 1.3;
}

b {
  font-weight: 600;
}
</style>
