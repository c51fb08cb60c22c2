<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { composer, navigation, sessions } from "../../lib/app";
  import { Action } from "../../lib/state/action.svelte";
  import type { Session } from "../../lib/state/session.svelte";

  const { create, onbegun }: { create: () => Promise<Session>; onbegun: () => void } = $props();

  const beginning = new Action();

  export function forgetFailure() {
    beginning.error = null;
  }

  async function begin() {
    if (sessions.running) return;
    const session = await create();
    void sessions.run(session);
    navigation.go({ screen: "session", id: session.id });
    onbegun();
  }
</script>

<ErrorNote message={beginning.error} />
<div>
  <button
    type="button"
    class="button primary"
    data-testid="begin"
    aria-describedby="begin-hint"
    aria-disabled={beginning.busy || sessions.running !== null}
    onclick={() => beginning.run(begin)}
  >
    Begin the {composer.kind}
  </button>
  <p id="begin-hint" class="hint">
    {#if sessions.running}
      {const id = $derived(sessions.running.id)}
      One session runs at a time. Stop
      <button type="button" class="link" onclick={() => navigation.go({ screen: "session", id })}>
        the running one
      </button>
      or let it finish.
    {:else if beginning.busy}
      Setting the table…
    {:else}
      What you write stays on this computer.
    {/if}
  </p>
</div>

<style>
  div {
    display: flex;
    align-items: center;
    gap: 1rem;
  }
  .primary {
    padding: 0.55rem 1.25rem;
  }
</style>
