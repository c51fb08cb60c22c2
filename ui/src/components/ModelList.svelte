<script lang="ts">
  import { models } from "../lib/app";
  import ErrorNote from "./ErrorNote.svelte";
  import ModelCard from "./ModelCard.svelte";

  const { catalogue } = models;
</script>

<ErrorNote message={catalogue.error} retry={() => catalogue.load()} />
{#if catalogue.value}
  <ul class="stack" aria-label="Models">
    {#each catalogue.value as model (model.name)}<ModelCard {model} />{/each}
  </ul>
{:else if !catalogue.error}
  <p class="hint">Looking for models…</p>
{/if}
