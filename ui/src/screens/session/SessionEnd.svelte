<script lang="ts">
  import ModelProgress from "../../components/ModelProgress.svelte";
  import { sessions } from "../../lib/app";
  import { isOver, modelLabel } from "../../lib/format";
  import type { Session } from "../../lib/state/session.svelte";

  const { session }: { session: Session } = $props();

  const preparing = $derived(sessions.running === session ? sessions.preparing : null);
  const speakers = $derived(
    session.transcript.filter(({ done }) => !done).map(({ place }) => place.speaker),
  );
</script>

<footer class="stack hint">
  <div role="status">
    {#if isOver(session.status)}
      <p>The {session.summary.kind} is over. Export it to keep a copy.</p>
      {#if session.summary.closed_because}<p>
          Why it closed: {session.summary.closed_because}
        </p>{/if}
    {:else if session.status === "waiting"}
      The floor is yours.
    {:else if session.status === "paused"}
      Paused, with every finished turn kept. Press Resume to go on.
    {:else if session.runsElsewhere}
      The {session.summary.kind} goes on in the command line.
    {:else if preparing?.stage === "checking"}
      Checking whether {modelLabel(preparing.model)} can be trusted as a judge…
    {:else if preparing}
      Getting {modelLabel(preparing.model)} ready…
    {:else if speakers.length > 0}
      <!-- A screen reader hears who has the floor, and not every word as it comes. -->
      <span class="visually-hidden">Speaking: {speakers.join(", ")}</span>
    {:else}
      Preparing the next turn…
    {/if}
  </div>
  {#if session.summary.kind === "review" && isOver(session.status) && session.reading.view === "transcript"}
    <p>
      <button type="button" class="link" onclick={() => (session.reading.view = "findings")}>
        See the findings beside the work
      </button>
    </p>
  {/if}
  {#if preparing?.total}
    <ModelProgress name={modelLabel(preparing.model)} progress={preparing} />
  {/if}
</footer>

<style>
  footer {
    margin-top: 2rem;
    text-align: center;
  }
  /* The line keeps its room between turns, so that the text above does not jump. */
  [role="status"] {
    min-height: 1.5em;
  }
</style>
