<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import { notices } from "../../../lib/app";
  import { backend } from "../../../lib/backend";
  import { Action } from "../../../lib/state/action.svelte";
  import type { Session } from "../../../lib/state/session.svelte";

  const { session }: { session: Session } = $props();

  const choosing = new Action();
  const problem = $derived(session.summary.folder_problem);
  const running = $derived(session.run !== "none" || session.runsElsewhere);

  // A run says the same in a notice.
  $effect(() => {
    if (problem && notices.texts.includes(problem)) notices.dismiss(problem);
  });

  async function choose() {
    const { id, reading } = session;
    const place = await backend.chooseFolder();
    if (place !== null) reading.message = `Saved to ${await backend.keepFolderIn(id, place)}`;
  }
</script>

{#if problem}
  <div class="problem stack">
    <div class="caution ends" role="status" data-testid="folder-problem">
      <p>{problem}</p>
      <span class={{ running }}>
        <Button look="link" action={choosing} work={choose} testid="keep-folder">
          Choose a folder…
        </Button>
      </span>
    </div>
    <ErrorNote message={choosing.error} />
  </div>
{/if}

<style>
  .problem {
    flex: none;
    margin: 0.5rem 1.25rem;
  }
  span {
    flex: none;
  }
  span > :global(.link) {
    color: inherit;
  }
  /* It keeps its room, so that the transcript does not jump each time that a run ends. */
  .running {
    visibility: hidden;
  }
</style>
