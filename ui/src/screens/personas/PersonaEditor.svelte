<script lang="ts">
  import { onMount } from "svelte";
  import Confirm from "../../components/Confirm.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { loadPersonas, showPersona, unsavedFiles } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { Action } from "../../lib/state/action.svelte";
  import { Resource } from "../../lib/state/resource.svelte";

  interface Props {
    /** Null for a persona that is not yet created. */
    id: string | null;
    /** What is wrong with the file as it is stored. */
    problem?: string | null;
    lockedBecause: string | null;
  }
  const { id, problem = null, lockedBecause }: Props = $props();

  const stored = new Resource(() =>
    id === null ? backend.personaTemplate() : backend.personaSource(id),
  );
  const saving = new Action();
  let saved = $state(false);
  let asking = $state(false);
  const unsaved = $derived(unsavedFiles.has(id));
  const text = $derived(unsavedFiles.get(id) ?? stored.value);

  onMount(() => void stored.load());

  function edit(value: string) {
    if (value === stored.value) unsavedFiles.discard(id);
    else unsavedFiles.set(id, value);
  }

  async function save() {
    // The user may be on another screen by the time that the reply comes.
    const [target, source] = [id, text];
    if (source === null) return;
    const persona = await backend.savePersona(target, source);
    stored.value = source;
    unsavedFiles.discard(target);
    saved = true;
    await (persona.id === target ? loadPersonas() : showPersona(persona.id));
  }

  function discard() {
    unsavedFiles.discard(id);
    saving.error = null;
  }
</script>

<svelte:window onfocus={() => stored.load()} />

<section class="stack">
  <label class="label" for="source">File</label>
  <ErrorNote message={stored.error} retry={() => stored.load()} />
  {#if text !== null || stored.error}
    <textarea
      id="source"
      data-testid="persona-source"
      rows="14"
      spellcheck="false"
      readonly={lockedBecause !== null || saving.busy}
      bind:value={() => text ?? "", edit}></textarea>
  {:else}
    <p class="hint">Opening the file…</p>
  {/if}
  <ErrorNote message={saving.error ?? problem} />
  {#if lockedBecause}
    <p class="hint">{lockedBecause}</p>
  {:else}
    <div class="cluster">
      <button
        type="button"
        class="button primary"
        data-testid="persona-save"
        aria-disabled={saving.busy || text === null}
        onclick={() => saving.run(save)}
      >
        Save
      </button>
      {#if unsaved}
        <button
          type="button"
          class="button"
          data-testid="persona-discard"
          onclick={() => (asking = true)}
        >
          Discard changes
        </button>
      {/if}
      <p class="hint" role="status" data-testid="persona-state">
        {#if unsaved}Not saved yet. Your text stays here if you leave.{:else if saved}Saved.{/if}
      </p>
    </div>
  {/if}
</section>
{#if asking}
  <Confirm
    title="Discard your changes?"
    verb="Discard"
    testid="confirm-discard"
    work={discard}
    onclose={() => (asking = false)}
  >
    The text that you have not saved will be lost.
  </Confirm>
{/if}

<style>
  textarea {
    font: 0.8125rem/1.55 var(--mono);
  }
  textarea:read-only {
    background: var(--shelf);
  }
</style>
