<script lang="ts">
  import type { Case } from "../../../lib/types";
  import TurnText from "../turn/TurnText.svelte";
  import OptionList from "./OptionList.svelte";

  const { particulars, options }: Case = $props();
</script>

<div class="stack tight" data-testid="case">
  {#if particulars.length > 0}
    <ul class="bullets">
      {#each particulars as text, index (index)}<li class="prose"><TurnText {text} /></li>{/each}
    </ul>
  {/if}
  {#if options.length > 0}
    <h4 class="eyebrow">Your options</h4>
    <OptionList {options} />
  {/if}
</div>

<style>
  h4 {
    margin: 0.5rem 0 0;
  }
</style>
