<script lang="ts">
  import { commands } from "../lib/app";
  import type { Action } from "../lib/state/action.svelte";
  import Button from "./Button.svelte";
  import Confirm from "./Confirm.svelte";

  interface Props {
    /** What is being edited. It begins each test id. */
    of: string;
    /** Runs `save`, and keeps its failure for the caller to show. */
    action: Action;
    unsaved: boolean;
    saved: boolean;
    /** Whether another program has changed it since the edit began. */
    isOvertaken: () => Promise<boolean>;
    save: () => Promise<void>;
    ondiscard: () => Promise<void>;
  }
  const { of, action, unsaved, saved, isOvertaken, save, ondiscard }: Props = $props();

  let asking = $state(false);
  let overtaken = $state(false);

  async function saveUnlessOvertaken() {
    if (!unsaved) return;
    overtaken = await isOvertaken();
    if (!overtaken) await save();
  }

  $effect(() => commands.on("submit", () => action.run(saveUnlessOvertaken)));
</script>

<div class="cluster">
  <Button
    look="primary"
    testid="{of}-save"
    aria-disabled={action.busy || !unsaved}
    {action}
    work={saveUnlessOvertaken}
  >
    Save
  </Button>
  {#if unsaved}
    <Button testid="{of}-discard" onclick={() => (asking = true)}>Discard changes</Button>
  {/if}
  <p class="hint" role="status" data-testid="{of}-state">
    {#if unsaved}Not saved yet. Your text stays here if you leave.{:else if saved}Saved.{/if}
  </p>
</div>
{#if overtaken}
  <Confirm
    title="Replace the changes made elsewhere?"
    verb="Replace them"
    testid="confirm-overwrite"
    work={save}
    onclose={() => (overtaken = false)}
  >
    Another program has changed this since you began to edit it. To see that version, cancel, copy
    your text if you want to keep it, and discard your changes.
  </Confirm>
{/if}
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
