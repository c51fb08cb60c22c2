<script lang="ts" generics="Form">
  import { onMount, untrack, type Snippet } from "svelte";
  import type { Editor } from "../lib/state/editor.svelte";
  import ErrorNote from "./ErrorNote.svelte";
  import SaveBar from "./SaveBar.svelte";

  interface Props {
    /** What is being edited. It begins each test id. */
    of: "persona" | "cast";
    editor: Editor<Form>;
    /** What is wrong with it as it is stored. */
    problem?: string | null;
    /** What is wrong with the form. It is shown at its field too. */
    fault: string | undefined;
    lockedBecause: string | null;
    save: () => Promise<void>;
    form: Snippet;
    file: Snippet<[string]>;
  }
  const { of, editor, problem, fault, lockedBecause, save, form, file }: Props = $props();

  const { stored, saving } = $derived(editor);

  onMount(() => void stored.load());
  $effect(() => void (editor.text !== null && untrack(() => editor.open())));
  $effect(() => {
    const changed = JSON.stringify(editor.form);
    untrack(() => editor.keepForm(changed));
  });

  async function saveIfSound() {
    if (fault) throw new Error(fault);
    await save();
  }

  /** A cast's files have no form while a voice is half filled in, so there would be no way back. */
  async function showFile() {
    if (fault && of === "cast") throw new Error(fault);
    await editor.showText();
  }
</script>

<svelte:window onfocus={() => stored.load()} />

<section class="stack loose" aria-labelledby="editor">
  <div class="cluster spread">
    <h2 id="editor" class="label">{of === "cast" ? "The panel" : "The persona"}</h2>
    <div class="segments" role="group" aria-label="Show it as">
      <button
        type="button"
        data-testid="{of}-as-form"
        aria-pressed={editor.showsForm}
        onclick={() => editor.showForm()}
      >
        Form
      </button>
      <button
        type="button"
        data-testid="{of}-as-file"
        aria-pressed={!editor.showsForm}
        onclick={() => saving.run(showFile)}
      >
        {of === "cast" ? "Files" : "File"}
      </button>
    </div>
  </div>
  {#if lockedBecause}<p class="hint">{lockedBecause}</p>{/if}
  <ErrorNote message={stored.error} retry={() => stored.load()} />
  <!-- What was typed during a save would be replaced by what was saved. -->
  <div class="stack loose" onbeforeinput={(event) => saving.busy && event.preventDefault()}>
    {#if editor.showsForm && editor.form}
      {@render form()}
    {:else if stored.error || (editor.text !== null && !editor.showsForm)}
      {@render file(editor.text ?? "")}
    {:else}
      <p class="hint">Opening it…</p>
    {/if}
  </div>
  <div class={["stack", { bar: (editor.unsaved || editor.saved) && !lockedBecause }]}>
    <ErrorNote message={saving.error ?? editor.formless ?? problem} />
    {#if !lockedBecause}
      <SaveBar
        {of}
        action={saving}
        unsaved={editor.unsaved}
        saved={editor.saved}
        isOvertaken={() => editor.isOvertaken()}
        save={saveIfSound}
        ondiscard={() => editor.discard()}
      />
    {/if}
  </div>
</section>

<style>
  .stack:last-child {
    margin-block: -0.5rem;
    padding-block: 0.5rem;
  }
  .bar {
    position: sticky;
    bottom: 0;
    background: var(--paper);
    box-shadow: 0 -1px 0 var(--rule);
  }
</style>
