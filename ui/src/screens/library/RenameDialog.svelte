<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Modal from "../../components/Modal.svelte";
  import { sessions } from "../../lib/app";
  import { sends } from "../../lib/keys";
  import { Action } from "../../lib/state/action.svelte";
  import type { SessionSummary } from "../../lib/types";

  interface Props {
    session: SessionSummary;
    onrenamed: () => Promise<void>;
    onclose: () => void;
  }
  const { session, onrenamed, onclose }: Props = $props();

  const saving = new Action();
  let title = $derived(session.title);

  function save(close: () => void) {
    return saving.run(async () => {
      await sessions.rename(session, title);
      await onrenamed();
      close();
    });
  }
</script>

<Modal title="Rename the session" {onclose}>
  {#snippet children(close: () => void)}
    <input
      type="text"
      data-testid="rename-title"
      aria-label="Title"
      bind:value={title}
      onfocus={(event) => event.currentTarget.select()}
      onkeydown={(event) => sends(event) && save(close)}
    />
    <ErrorNote message={saving.error} />
    <div class="cluster end">
      <button type="button" class="button" data-testid="cancel" onclick={close}>Cancel</button>
      <button
        type="button"
        class="button primary"
        data-testid="confirm-rename"
        aria-disabled={saving.busy}
        onclick={() => save(close)}
      >
        Rename
      </button>
    </div>
  {/snippet}
</Modal>
