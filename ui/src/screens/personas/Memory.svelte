<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { backend } from "../../lib/backend";
  import { readOnMount } from "../../lib/state/resource.svelte";
  import NoteItem from "./NoteItem.svelte";

  const { persona }: { persona: string } = $props();

  const notes = readOnMount(() => backend.notes(persona));
</script>

<svelte:window onfocus={() => notes.load()} />

<section class="stack" aria-labelledby="memory">
  <h2 id="memory" class="label">
    Memory <span class="hint">notes on you, which it consults the next time</span>
  </h2>
  <ErrorNote message={notes.error} retry={() => notes.load()} />
  {#if notes.value?.length}
    <ul class="rows">
      {#each notes.value as note (note.id)}<NoteItem {note} reload={() => notes.load()} />{/each}
    </ul>
  {:else if notes.value}
    <p class="hint">
      Nothing yet. Give it a seat in an encounter, and it keeps a few notes that you can edit or
      erase.
    </p>
  {/if}
</section>
