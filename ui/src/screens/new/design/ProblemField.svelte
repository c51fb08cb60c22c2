<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import { composer } from "../../../lib/app";
  import { backend } from "../../../lib/backend";
  import { baseName } from "../../../lib/format";
  import { Action } from "../../../lib/state/action.svelte";

  const choosing = new Action();
  const workspace = $derived(composer.design.workspace);

  async function toggle() {
    // A config that was chosen for one workspace would hide the next one's own.
    if (workspace) composer.design.config = "";
    composer.design.workspace = workspace ? "" : ((await backend.chooseFolder()) ?? "");
  }
</script>

<div class="stack">
  {#if workspace}
    <div class="panel" data-testid="workspace">
      <p class="prose">{baseName(workspace)}</p>
      <p class="hint">{workspace}</p>
    </div>
  {:else}
    <textarea
      data-testid="problem"
      rows="3"
      aria-label="The problem"
      placeholder="What is to be designed? Say what it must do, and what it should."
      bind:value={composer.design.problem}></textarea>
  {/if}
  <p class="hint">
    <!-- One button for both, so that the keyboard's focus outlasts the choice. -->
    <Button
      look="link"
      action={choosing}
      work={toggle}
      testid={workspace ? "close-workspace" : "open-workspace"}
    >
      {workspace ? "Close the workspace" : "Open a workspace instead…"}
    </Button>
    {workspace
      ? "The debate’s files will be kept in its debate folder."
      : "That is a folder with a problem.md, and perhaps a context folder."}
  </p>
  <ErrorNote message={choosing.error} />
</div>
