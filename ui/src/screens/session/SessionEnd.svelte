<script lang="ts">
  import { isOver } from "../../lib/format";
  import type { Session } from "../../lib/state/session.svelte";

  const { session }: { session: Session } = $props();

  const { closed_because } = $derived(session.summary);
</script>

{#if isOver(session.status)}
  <p class="hint" data-testid="closed-because">
    {session.status === "failed" ? "It could not go on" : "Closed"}{closed_because
      ? `: ${closed_because}`
      : ""}.
    {#if session.status === "failed"}Redo a turn with another model, or begin a new session.{/if}
  </p>
{/if}

<style>
  p {
    margin-top: 2.5rem;
    text-align: center;
  }
</style>
