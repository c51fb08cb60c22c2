<script lang="ts">
  const { sentences }: { sentences: string[] } = $props();
</script>

{#if sentences.length > 0}
  <!-- WebKit lets the keyboard scroll only what can take the focus. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div class="caution" role="region" aria-label="Not read" tabindex="0" data-testid="unread">
    {#each sentences as sentence, index (index)}<p>{sentence}</p>{/each}
  </div>
{/if}

<style>
  /* It stands in a row that is always in view, and a folder can have a sentence for twenty files. */
  div {
    max-height: 5.5rem;
    overflow-y: auto;
    overflow-wrap: anywhere;
  }
</style>
