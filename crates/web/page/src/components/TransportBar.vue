<script setup lang="ts">
import { Pause, Play } from "@lucide/vue";
import { computed } from "vue";

import { view } from "../state";
import ActionButton from "./ActionButton.vue";
import PopulationPlot from "./PopulationPlot.vue";

/** On a phone, long numbers need the peak's room. */
const isLong = computed(() => view.status.generation.length + view.status.peak.length > 14);
</script>

<template>
  <section class="transport" aria-label="Timeline">
    <div class="buttons" role="toolbar" aria-label="Run">
      <ActionButton action="undo" class="narrow-only" />
      <ActionButton action="reset" />
      <ActionButton action="step-back" />
      <ActionButton
        action="run"
        class="primary icon play"
        :aria-label="view.status.running ? 'Pause' : 'Run'"
      >
        <component :is="view.status.running ? Pause : Play" :size="18" fill="currentColor" />
      </ActionButton>
      <ActionButton action="step" />
      <ActionButton action="big-step" class="wide-only" />
    </div>
    <div :class="['figures', { long: isLong }]">
      <ActionButton action="go-to" class="figure">
        <span class="caption">Generation</span>
        <b data-testid="generation" :title="view.status.generation">{{ view.status.generation }}</b>
      </ActionButton>
      <div class="figure">
        <span class="caption">Population</span>
        <b data-testid="population" :title="view.status.population">{{ view.status.population }}</b>
      </div>
      <div class="figure peak" :title="`${view.status.peak}\n${view.status.peak_note}`">
        <span class="caption">Peak</span>
        <b data-testid="peak">{{ view.status.peak }}</b>
      </div>
    </div>
    <PopulationPlot class="plot" />
    <div class="speed" role="toolbar" aria-label="Speed">
      <ActionButton action="slower" />
      <span class="rate">
        <span class="caption">Speed</span>
        <span class="number clipped">{{ view.controls.speed.label }}</span>
      </span>
      <ActionButton action="faster" />
      <ActionButton action="full-speed" class="wide-only" toggle />
    </div>
  </section>
</template>

<style scoped>
.transport {
  display: grid;
  grid-area: transport;
  grid-template: "buttons figures plot speed" 71px / auto auto minmax(100px, 1fr) auto;
  gap: 0 12px;
  align-items: center;
  padding: 0 12px;
  border-top: 1px solid var(--border);
}

.buttons,
.speed,
.figures {
  display: flex;
  gap: 2px;
  align-items: center;
  min-width: 0;
}

.buttons {
  grid-area: buttons;
}

.play {
  width: 40px;
  height: 40px;
  margin: 0 4px;
  border-radius: 50%;
}

.figures {
  grid-area: figures;
}

.figure {
  display: flex;
  flex: initial;
  flex-direction: column;
  gap: 0;
  align-items: stretch;
  min-width: 84px;
  max-width: 220px;
  padding: 3px 8px;
  border: none;
  text-align: start;
}

button.figure:disabled {
  opacity: 1;
}

.figure b {
  overflow: hidden;
  font-size: 17px;
  font-weight: 600;
  font-variant-numeric: tabular-nums;
  line-height: 1.25;
  text-overflow: ellipsis;
}

.peak {
  min-width: 60px;
  color: var(--muted);
}

.plot {
  grid-area: plot;
}

.speed {
  grid-area: speed;
}

.rate {
  display: flex;
  flex-direction: column;
  width: 104px;
  min-width: 0;
  text-align: center;
}

@media (max-width: 960px) and (min-height: 500px), (max-width: 660px) {
  /* Two rows: the figures and the plot, then the buttons and the speed. */
  .transport {
    display: flex;
    flex-wrap: wrap;
    gap: 2px 4px;
    justify-content: space-between;
    padding: 6px 8px 4px 4px;
  }

  .transport::before {
    order: -1;
    width: 100%;
    content: "";
  }

  .figures {
    order: -2;
    max-width: calc(100% - 64px);
  }

  .plot {
    flex: 1 1 56px;
    order: -2;
    min-width: 0;
  }

  .speed {
    flex: 1 1 0;
    justify-content: end;
  }

  .figure {
    min-width: 0;
    padding-inline: 6px;
  }

  .figure b {
    font-size: 15px;
  }
}

@media (max-width: 760px) {
  .transport {
    --control: 36px;
  }

  .rate {
    width: 84px;
    font-size: 12px;
  }

  .long .peak {
    display: none;
  }

  .long .figure b {
    font-size: 13px;
  }
}

/* A phone on its side. */
@media (max-height: 499px) and (min-width: 661px) {
  .transport {
    grid-template-rows: 52px;
    gap: 0 4px;
    padding: 0 4px;
  }

  .figure {
    min-width: 0;
  }
}
</style>
