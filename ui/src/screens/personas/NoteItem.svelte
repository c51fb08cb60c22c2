<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { commands, navigation, sessions, unsavedNotes } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { Action } from "../../lib/state/action.svelte";
  import type { NoteView } from "../../lib/types";

  const { note, reload }: { note: NoteView; reload: () => Promise<void> } = $props();

  const changing = new Action();
  /** Null unless the note is being edited. */
  const edited = $derived(unsavedNotes.get(note.id) ?? null);
  let focused = $state(false);
  let asking = $state(false);
  const editing = $derived(edited !== null);
  const origin = $derived(sessions.get(note.session));

  async function editOrSave() {
    if (edited === null) {
      unsavedNotes.set(note.id, note.text);
      return;
    }
    await backend.editNote(note.id, edited.trim());
    await reload();
    unsavedNotes.delete(note.id);
  }

  async function erase() {
    await backend.eraseNote(note.id);
    await reload();
  }

  // The keys that would save the persona's file save the note that is being typed in.
  $effect(() =>
    editing && focused ? commands.on("submit", () => changing.run(editOrSave)) : undefined,
  );

  const focus = (field: HTMLElement) => field.focus();
</script>

<li class="stack" data-testid="note">
  {#if editing}
    <textarea
      data-testid="note-text"
      aria-label="Note"
      rows="3"
      bind:value={() => edited ?? "", (text: string) => unsavedNotes.set(note.id, text)}
      bind:focused
      {@attach focus}></textarea>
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
      <Button look="link" onclick={() => unsavedNotes.delete(note.id)}>Cancel</Button>
    {:else}
      <Button
        look="link"
        testid="note-erase"
        aria-describedby="note-{note.id}"
        onclick={() => (asking = true)}
      >
        Erase
      </Button>
    {/if}
  </div>
  {#if asking}
    <Confirm
      title="Erase this note?"
      verb="Erase"
      testid="confirm-erase"
      work={erase}
      onclose={() => (asking = false)}
    >
      It is also erased from the prompts of other sessions. This cannot be undone.
    </Confirm>
  {/if}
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
