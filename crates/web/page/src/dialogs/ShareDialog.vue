<script setup lang="ts">
import { address, linkTo } from "../address";
import ActionButton from "../components/ActionButton.vue";
import { guestKey } from "../effects";
import { hello, ui } from "../state";
import LinkField from "./LinkField.vue";
import ModalDialog from "./ModalDialog.vue";
</script>

<template>
  <ModalDialog title="Share" class="share">
    <h3>This board, live</h3>
    <LinkField
      v-if="address.board"
      label="Anyone with this link can edit"
      :link="linkTo(guestKey(), address.board)"
    />
    <template v-else>
      <LinkField v-if="hello.edit_key !== null" label="To edit" :link="linkTo(hello.edit_key)" />
      <LinkField label="To watch" :link="linkTo(hello.watch_key)" />
    </template>
    <p v-if="hello.edit_key === ''" class="muted">
      Links work on this computer only. To let others in, start lidka with
      <code>serve --host 0.0.0.0</code>.
    </p>
    <h3>A copy</h3>
    <div class="row wrap">
      <ActionButton action="copy-link" labelled />
      <ActionButton action="fork" labelled @click="ui.dialog = null" />
      <ActionButton action="export" labelled />
    </div>
  </ModalDialog>
</template>

<style scoped>
.share {
  --width: 500px;
}

code {
  white-space: nowrap;
}

h3 ~ h3 {
  margin-top: 4px;
}
</style>
