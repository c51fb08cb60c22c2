<script lang="ts">
  import { commands } from "../lib/app";
  import Button from "./Button.svelte";
  import Confirm from "./Confirm.svelte";

  interface Props {
    /** What is being edited. It begins each test id. */
    of: string;
    busy: boolean;
    unsaved: boolean;
    saved: boolean;
    onsave: () => unknown;
    ondiscard: () => void;
  }
  const { of, busy, unsaved, saved, onsave, ondiscard }: Props = $props();

  let asking = $state(false);
  $effect(() => commands.on("submit", onsave));
</script>

<div class="cluster">
  <Button look="primary" testid="{of}-save" aria-disabled={busy} onclick={() => onsave()}>
    Save
  </Button>
  {#if unsaved}
    <Button testid="{of}-discard" onclick={() => (asking = true)}>Discard changes</Button>
  {/if}
  <p class="hint" role="status" data-testid="{of}-state">
    {#if unsaved}Not saved yet. Your text stays here if you leave.{:else if saved}Saved.{/if}
  </p>
</div>
{#if asking}
  <Confirm
    title="Discard your changes?"
    verb="Discard"
    testid="confirm-discard"
    work={ondiscard}
    onclose={() => (asking = false)}
  >
    The text that you have not saved will be lost.
  </Confirm>
{/if}
