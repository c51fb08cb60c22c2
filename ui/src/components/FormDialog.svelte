<script lang="ts">
  import type { Snippet } from "svelte";
  import Button from "./Button.svelte";
  import ErrorNote from "./ErrorNote.svelte";
  import Modal from "./Modal.svelte";
  import { Action } from "../lib/state/action.svelte";

  interface Props {
    title: string;
    verb: string;
    testid: string;
    danger?: boolean;
    /** The dialog stays open if this fails, and shows why. */
    work: () => Promise<void> | void;
    onclose: () => void;
    children: Snippet;
  }
  const { title, verb, testid, danger = false, work, onclose, children: fields }: Props = $props();

  const working = new Action();

  function submit(event: SubmitEvent, close: () => void) {
    event.preventDefault();
    void working.run(async () => {
      await work();
      close();
    });
  }
</script>

<Modal {title} {onclose}>
  {#snippet children(close: () => void)}
    <form class="stack loose" onsubmit={(event) => submit(event, close)}>
      {@render fields()}
      <div class="foot stack loose">
        <ErrorNote message={working.error} />
        <div class="cluster end">
          <!-- First, so that where there is no field the focus opens on the harmless choice. -->
          <Button testid="cancel" onclick={close}>Cancel</Button>
          <button
            type="submit"
            class={["button", danger ? "danger" : "primary"]}
            data-testid={testid}
            aria-disabled={working.busy}
          >
            {verb}
          </button>
        </div>
      </div>
    </form>
  {/snippet}
</Modal>

<style>
  /* In a small window, the buttons and any refusal stay in view while the fields scroll. */
  .foot {
    position: sticky;
    bottom: -1.25rem;
    margin-block: -0.5rem -1.25rem;
    padding-block: 0.5rem 1.25rem;
    background: var(--paper);
  }
</style>
