<script setup lang="ts">
import type { Component } from "vue";

import QuestionChoices from "../components/QuestionChoices.vue";
import { send } from "../session";
import { connection, ui, view, type DialogName } from "../state";
import ExportDialog from "./ExportDialog.vue";
import FillDialog from "./FillDialog.vue";
import GoToDialog from "./GoToDialog.vue";
import HelpDialog from "./HelpDialog.vue";
import MenuDialog from "./MenuDialog.vue";
import ModalDialog from "./ModalDialog.vue";
import PaletteDialog from "./PaletteDialog.vue";
import RewindDialog from "./RewindDialog.vue";
import RuleDialog from "./RuleDialog.vue";
import SaveDialog from "./SaveDialog.vue";
import ShareDialog from "./ShareDialog.vue";
import TextDialog from "./TextDialog.vue";

const DIALOGS: Record<DialogName, Component> = {
  export: ExportDialog,
  "go-to": GoToDialog,
  help: HelpDialog,
  menu: MenuDialog,
  palette: PaletteDialog,
  "random-fill": FillDialog,
  rewind: RewindDialog,
  rule: RuleDialog,
  save: SaveDialog,
  share: ShareDialog,
};
</script>

<template>
  <ModalDialog
    v-if="view.question && connection.online"
    title="Before you go on"
    @dismiss="send({ type: 'answer', answer: 'cancel' })"
  >
    <p>{{ view.question.text }}</p>
    <QuestionChoices class="choices" :question="view.question" />
  </ModalDialog>
  <TextDialog v-else-if="ui.text" :dialog="ui.text" />
  <component :is="DIALOGS[ui.dialog]" v-else-if="ui.dialog" />
</template>

<style scoped>
/* The default is at the right, as in every other dialog. */
.choices {
  flex-direction: row-reverse;
}
</style>
