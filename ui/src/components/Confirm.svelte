<script lang="ts">
  import type { Snippet } from "svelte";
  import { Action } from "../lib/state/action.svelte";
  import ErrorNote from "./ErrorNote.svelte";
  import Modal from "./Modal.svelte";

  interface Props {
    title: string;
    verb: string;
    testid: string;
    /** The dialog stays open if this fails, and shows why. */
    work: () => Promise<void> | void;
    onclose: () => void;
    children: Snippet;
  }
  const { title, verb, testid, work, onclose, children: consequence }: Props = $props();

  const working = new Action();

  async function confirm(close: () => void) {
    await work();
    close();
  }
</script>

<Modal {title} {onclose}>
  {#snippet children(close: () => void)}
    <p>{@render consequence()}</p>
    <ErrorNote message={working.error} />
    <div class="cluster end">
      <!-- First, so that the focus opens on the harmless choice. -->
      <button type="button" class="button" data-testid="cancel" onclick={close}>Cancel</button>
      <button
        type="button"
        class="button danger"
        data-testid={testid}
        aria-disabled={working.busy}
        onclick={() => working.run(() => confirm(close))}
      >
        {verb}
      </button>
    </div>
  {/snippet}
</Modal>
