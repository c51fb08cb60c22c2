<script lang="ts">
  import CareNote from "./CareNote.svelte";

  const { text }: { text: string | null | undefined } = $props();
</script>

{#if text}<div role="alert" data-testid="care"><CareNote {text} /></div>{/if}

<style>
  /* In a dock or a dialog, it has to leave room for the controls of a small window. */
  div > :global(p) {
    padding: 0.7rem 1rem;
    font-size: 0.925rem;
    line-height: 1.5;
  }
</style>
