<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import StatusLabel from "../../components/StatusLabel.svelte";
  import { sessions } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { Action } from "../../lib/state/action.svelte";
  import type { Session } from "../../lib/state/session.svelte";
  import DeleteButton from "./DeleteButton.svelte";
  import RunButton from "./RunButton.svelte";

  const { session }: { session: Session } = $props();

  const exporting = new Action();
  let savedTo = $state<string | null>(null);
  const fault = $derived(
    session.runError ?? (session.status === "paused" ? session.summary.paused_because : null),
  );

  async function save(write: (id: string) => Promise<string | null>) {
    savedTo = null;
    savedTo = await write(session.id);
  }
</script>

<header>
  <p class="title truncate">{session.summary.title}</p>
  <p role="status" data-testid="status" data-status={session.status}>
    <StatusLabel status={session.status} />
  </p>
  <RunButton {session} />
  <button
    type="button"
    class="button"
    data-testid="export"
    aria-disabled={exporting.busy}
    onclick={() => exporting.run(() => save(backend.exportMarkdown))}
  >
    Export Markdown
  </button>
  <button
    type="button"
    class="button"
    data-testid="export-folder"
    aria-disabled={exporting.busy}
    onclick={() => exporting.run(() => save(backend.exportFolder))}
  >
    Export folder
  </button>
  <DeleteButton {session} />
</header>

<div class="messages" aria-live="polite">
  <ErrorNote message={fault} />
  <ErrorNote message={exporting.error} />
  {#if session.runsElsewhere}
    <div class="note">
      <p>
        The command line is running this session, and only it can stop it. New turns appear whenever
        you come back to this window.
      </p>
      <button type="button" class="link" onclick={() => sessions.load(session.id)}>Refresh</button>
    </div>
  {/if}
  {#if savedTo}
    <div class="note">
      <p data-testid="exported">Saved to {savedTo}</p>
      <button type="button" class="link" onclick={() => (savedTo = null)}>Dismiss</button>
    </div>
  {/if}
</div>

<style>
  header {
    display: flex;
    align-items: center;
    gap: 0.6rem;
    padding: 0.6rem 1.25rem;
    border-bottom: 1px solid var(--rule);
    font-size: 0.8125rem;
  }
  .title {
    flex: 1;
    color: var(--muted);
    font: 0.875rem/1.5 var(--serif);
  }
  [role="status"] {
    margin-inline: 0.4rem;
  }
  .messages {
    flex: none;
    max-height: 35vh;
    overflow-y: auto;
  }
  .messages > :global(*) {
    margin: 0.5rem 1.25rem;
  }
  .note {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    gap: 1rem;
    padding: 0.6rem 0.85rem;
    border-radius: var(--radius);
    background: var(--shelf);
  }
</style>
