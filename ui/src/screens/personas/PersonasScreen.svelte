<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Page from "../../components/Page.svelte";
  import { loadPersonas, navigation, personas, showPersona, unsavedFiles } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { Action } from "../../lib/state/action.svelte";
  import PersonaLink from "./PersonaLink.svelte";

  const importing = new Action();
  const all = $derived(personas.value ?? []);
  const groups = $derived([
    { title: "Your own", members: all.filter(({ built_in }) => !built_in) },
    { title: "Built in", members: all.filter(({ built_in }) => built_in) },
  ]);

  async function importFile() {
    const persona = await backend.importPersona();
    if (persona) await showPersona(persona.id);
  }
</script>

<Page
  title="Personas"
  lead="Each thinker is a file that you can read, with a shelf of texts and a memory."
>
  <div class="stack">
    <div class="cluster">
      <button
        type="button"
        class="button primary"
        data-testid="persona-new"
        onclick={() => navigation.go({ screen: "new-persona" })}
      >
        {unsavedFiles.has(null) ? "Go on with the unsaved persona" : "New persona"}
      </button>
      <button
        type="button"
        class="button"
        data-testid="persona-import"
        aria-describedby="import-hint"
        aria-disabled={importing.busy}
        onclick={() => importing.run(importFile)}
      >
        Import…
      </button>
      <p id="import-hint" class="hint">A reference.md, or a character card as JSON or PNG.</p>
    </div>
    <ErrorNote message={importing.error} />
    <ErrorNote message={personas.error} retry={loadPersonas} />
  </div>
  {#each groups as { title, members } (title)}
    {#if members.length > 0}
      <section class="stack" aria-label={title}>
        <h2 class="eyebrow">{title}</h2>
        <ul class="stack">
          {#each members as persona (persona.id)}<li><PersonaLink {persona} /></li>{/each}
        </ul>
      </section>
    {/if}
  {/each}
  {#if !personas.value && !personas.error}<p class="hint">Loading the thinkers…</p>{/if}
</Page>
