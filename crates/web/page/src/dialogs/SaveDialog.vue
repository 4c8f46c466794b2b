<script setup lang="ts">
import { ref } from "vue";

import type { FileFormat } from "../generated/protocol";
import { send } from "../session";
import { catalogue } from "../state";
import ChoiceList from "./ChoiceList.vue";
import ModalDialog from "./ModalDialog.vue";

const format = ref<FileFormat>("rle");
</script>

<template>
  <ModalDialog title="Save as" confirm="Download" :submit="() => send({ type: 'save', format })">
    <ChoiceList v-model="format" label="Format" :choices="catalogue.file_formats" />
  </ModalDialog>
</template>
