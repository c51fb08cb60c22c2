<script lang="ts">
  import TurnText from "../turn/TurnText.svelte";

  const { items, byWhen }: { items: string[]; byWhen: string } = $props();
</script>

<div class="stack tight" data-testid="inquiries">
  {#if items.length > 0}
    <ul class="bullets">
      {#each items as text, index (index)}<li><TurnText {text} /></li>{/each}
    </ul>
  {/if}
  <p><TurnText text={byWhen} /></p>
</div>

<style>
  div {
    font: 1.03rem/1.66 var(--serif);
  }
</style>
