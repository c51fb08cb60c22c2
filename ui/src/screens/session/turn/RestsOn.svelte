<script lang="ts">
  import type { Session } from "../../../lib/state/session.svelte";
  import { linksTo } from "../../../lib/transcript";

  const { keys, session }: { keys: string[]; session: Session } = $props();

  // Most turns rest on none, and need not hear of each change to the transcript.
  const links = $derived(keys.length > 0 ? linksTo(session.transcript, keys) : []);
</script>

{#if links.length > 0}
  <p class="cluster hint">
    Rests on
    {#each links as { key, name } (key)}
      <button
        type="button"
        class="link"
        data-testid="rests-on"
        onclick={() => session.reading.show(key)}
      >
        {name}
      </button>
    {/each}
  </p>
{/if}

<style>
  p {
    gap: 0 0.75rem;
    margin-top: 0.3rem;
    font-size: 0.72rem;
  }
  button {
    max-width: 100%;
    color: inherit;
  }
</style>
