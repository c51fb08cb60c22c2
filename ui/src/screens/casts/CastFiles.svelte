<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { newFileName } from "../../lib/cast-files";
  import { messageOf } from "../../lib/failure";
  import { sends } from "../../lib/keys";
  import type { CastFile } from "../../lib/types";

  interface Props {
    files: CastFile[];
    locked: boolean;
    onchange: (files: CastFile[]) => void;
  }
  const { files, locked, onchange }: Props = $props();

  let chosen = $state("characters.md");
  let typed = $state("");
  let fault = $state<string | null>(null);
  let removing = $state<string | null>(null);
  const open = $derived(files.find(({ name }) => name === chosen) ?? files[0]);

  function edit(text: string) {
    onchange(files.map((file) => (file === open ? { ...file, text } : file)));
  }

  function add() {
    try {
      chosen = newFileName(typed, files);
      onchange([...files, { name: chosen, text: "" }]);
      typed = "";
      fault = null;
    } catch (error) {
      fault = messageOf(error);
    }
  }
</script>

<div class="tabs" role="group" aria-label="File on show">
  {#each files as { name } (name)}
    <button
      type="button"
      data-testid="cast-file"
      data-name={name}
      aria-pressed={name === open?.name}
      onclick={() => (chosen = name)}
    >
      {name}
    </button>
  {/each}
</div>
{#if open}
  <!-- Each file has a field of its own, so that an undo cannot bring back another's text. -->
  {#key open.name}
    <textarea
      class="source"
      data-testid="cast-source"
      rows="14"
      spellcheck="false"
      aria-label="Text of {open.name}"
      readonly={locked}
      bind:value={() => open?.text ?? "", edit}></textarea>
  {/key}
{/if}
{#if !locked}
  <div class="cluster">
    <input
      type="text"
      data-testid="cast-file-name"
      aria-label="Name of a new file"
      aria-describedby="new-file-hint"
      placeholder="new-voice.md"
      bind:value={typed}
      onkeydown={(event) => sends(event) && add()}
    />
    <Button testid="cast-file-add" onclick={add}>Add a file</Button>
    {#if open}
      <button
        type="button"
        class="link"
        data-testid="cast-file-remove"
        onclick={() => (removing = open.name)}
      >
        Remove {open.name}
      </button>
    {/if}
  </div>
  <p id="new-file-hint" class="hint">A new voice needs a file, and a line in characters.md.</p>
  <ErrorNote message={fault} />
{/if}
{#if removing !== null}
  <Confirm
    title="Remove {removing}?"
    verb="Remove"
    testid="confirm-remove-file"
    work={() => onchange(files.filter(({ name }) => name !== removing))}
    onclose={() => (removing = null)}
  >
    It is deleted when you save the cast.
  </Confirm>
{/if}

<style>
  .tabs {
    column-gap: 1rem;
    font-size: 0.8125rem;
  }
  .link {
    flex: initial;
    margin-left: auto;
  }
</style>
