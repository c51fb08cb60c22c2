<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import SaveBar from "../../components/SaveBar.svelte";
  import { loadPersonas, showPersona, unsavedFiles } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { Action } from "../../lib/state/action.svelte";
  import { readOnMount } from "../../lib/state/resource.svelte";

  interface Props {
    /** Null for a persona that is not yet created. */
    id: string | null;
    /** What is wrong with the file as it is stored. */
    problem?: string | null;
    lockedBecause: string | null;
  }
  const { id, problem = null, lockedBecause }: Props = $props();

  const stored = readOnMount(() =>
    id === null ? backend.personaTemplate() : backend.personaSource(id),
  );
  const saving = new Action();
  let saved = $state(false);
  const unsaved = $derived(unsavedFiles.has(id));
  const text = $derived(unsavedFiles.get(id) ?? stored.value);

  function edit(value: string) {
    if (value === stored.value) unsavedFiles.discard(id);
    else unsavedFiles.set(id, value, stored.value ?? undefined);
  }

  async function isOvertaken() {
    await stored.load();
    return stored.value !== null && unsavedFiles.isOvertaken(id, stored.value);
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
      class="source"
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
    <SaveBar
      of="persona"
      action={saving}
      due={text !== null && (unsaved || id === null)}
      {unsaved}
      {saved}
      {isOvertaken}
      {save}
      ondiscard={discard}
    />
  {/if}
</section>
