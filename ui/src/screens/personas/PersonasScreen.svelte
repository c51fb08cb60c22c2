<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import Button from "../../components/Button.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Page from "../../components/Page.svelte";
  import SearchBox from "../../components/SearchBox.svelte";
  import {
    drops,
    loadPersonas,
    navigation,
    personas,
    showPersona,
    unsavedFiles,
  } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { matching } from "../../lib/draft";
  import { forEvery } from "../../lib/failure";
  import { Action } from "../../lib/state/action.svelte";
  import PersonaLink from "./PersonaLink.svelte";

  const importing = new Action();
  let search = $state("");
  const shown = $derived(matching(personas.value ?? [], search));
  const groups = $derived([
    { title: "Your own", members: shown.filter(({ built_in }) => !built_in) },
    { title: "Built in", members: shown.filter(({ built_in }) => built_in) },
  ]);

  async function importFile() {
    const persona = await backend.importPersona();
    if (persona) await showPersona(persona.id);
  }

  const importAll = (paths: string[]) =>
    forEvery(paths, backend.importPersona).finally(loadPersonas);

  $effect(() => drops.on((paths) => importing.run(() => importAll(paths))));
</script>

<Page
  title="Personas"
  lead="Each thinker is a file that you can read, with a shelf of texts and a memory."
>
  {#snippet actions()}
    <Button
      action={importing}
      work={importFile}
      testid="persona-import"
      aria-describedby="import-hint"
    >
      Import…
    </Button>
    <Button
      look="primary"
      testid="persona-new"
      onclick={() => navigation.go({ screen: "new-persona" })}
    >
      <Plus />
      {unsavedFiles.has(null) ? "Go on with the unsaved persona" : "New persona"}
    </Button>
  {/snippet}
  <div><SearchBox label="Find a thinker" bind:value={search} /></div>
  <ErrorNote message={importing.error} />
  <ErrorNote message={personas.error} retry={loadPersonas} />
  {#each groups as { title, members } (title)}
    {#if members.length > 0}
      <section class="stack" aria-label={title}>
        <h2 class="eyebrow">{title}</h2>
        <ul class="cards">
          {#each members as persona (persona.id)}<li><PersonaLink {persona} /></li>{/each}
        </ul>
      </section>
    {/if}
  {/each}
  {#if shown.length === 0 && !personas.error}
    <p>
      {personas.value
        ? "No thinker matches. Try fewer letters, or make a new one."
        : "Loading the thinkers…"}
    </p>
  {/if}
  <p id="import-hint" class="hint">
    You can import a reference.md, or a character card as JSON, YAML, PNG or CHARX, or drop them on
    this window.
  </p>
</Page>
