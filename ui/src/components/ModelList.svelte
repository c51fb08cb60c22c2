<script lang="ts">
  import type { Snippet } from "svelte";
  import { models } from "../lib/app";
  import type { ModelView } from "../lib/types";
  import ErrorNote from "./ErrorNote.svelte";
  import ModelCard from "./ModelCard.svelte";

  /** `whenInstalled` is added to the card of each installed model. */
  const { whenInstalled }: { whenInstalled?: Snippet<[ModelView]> } = $props();

  const { catalogue } = models;
</script>

<ErrorNote message={catalogue.error} retry={() => catalogue.load()} />
{#if catalogue.value}
  <ul class="stack" aria-label="Models">
    {#each catalogue.value as model (model.name)}<ModelCard {model} {whenInstalled} />{/each}
  </ul>
{:else if !catalogue.error}
  <p class="hint">Looking for models…</p>
{/if}
