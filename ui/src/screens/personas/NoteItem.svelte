<script lang="ts">
  import Button from "../../components/Button.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { navigation, sessions } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { Action } from "../../lib/state/action.svelte";
  import type { NoteView } from "../../lib/types";

  const { note, reload }: { note: NoteView; reload: () => Promise<void> } = $props();

  const changing = new Action();
  /** Null unless the note is being edited. */
  let edited = $state<string | null>(null);
  const editing = $derived(edited !== null);
  const origin = $derived(sessions.get(note.session));

  async function editOrSave() {
    if (edited === null) {
      edited = note.text;
      return;
    }
    await backend.editNote(note.id, edited.trim());
    await reload();
    edited = null;
  }

  async function erase() {
    await backend.eraseNote(note.id);
    await reload();
  }

  const focus = (field: HTMLElement) => field.focus();
</script>

<li class="stack" data-testid="note">
  {#if editing}
    <textarea data-testid="note-text" aria-label="Note" rows="3" bind:value={edited} {@attach focus}
    ></textarea>
  {:else}
    <p id="note-{note.id}" class="text">{note.text}</p>
  {/if}
  <ErrorNote message={changing.error} />
  <div class="hint">
    {#if !editing}
      <button
        type="button"
        class="origin truncate"
        onclick={() => navigation.go({ screen: "session", id: note.session })}
      >
        {origin ? `From “${origin.summary.title}”` : "Open its session"}
      </button>
    {/if}
    <!-- One button for both, so that the keyboard's focus outlasts a save. -->
    <Button
      look="link"
      testid={editing ? "note-save" : "note-edit"}
      aria-describedby={editing ? undefined : `note-${note.id}`}
      onclick={() => changing.run(editOrSave)}
    >
      {editing ? "Save" : "Edit"}
    </Button>
    {#if editing}
      <Button look="link" onclick={() => (edited = null)}>Cancel</Button>
    {:else}
      <Button
        look="link"
        testid="note-erase"
        aria-describedby="note-{note.id}"
        onclick={() => changing.run(erase)}
      >
        Erase
      </Button>
    {/if}
  </div>
</li>

<style>
  .text {
    font: 0.95rem/1.55 var(--serif);
    white-space: pre-wrap;
  }
  div {
    display: flex;
    justify-content: end;
    gap: 1rem;
  }
  .origin {
    margin-right: auto;
  }
  .origin:hover {
    text-decoration: underline;
  }
</style>
