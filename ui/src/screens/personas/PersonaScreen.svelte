<script lang="ts">
  import Button from "../../components/Button.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Page from "../../components/Page.svelte";
  import RemoveButton from "../../components/RemoveButton.svelte";
  import { loadPersonas, navigation, personas, showPersona, unsavedFiles } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { ownMark } from "../../lib/format";
  import { Action } from "../../lib/state/action.svelte";
  import Memory from "./Memory.svelte";
  import PersonaEditor from "./PersonaEditor.svelte";
  import Portrait from "./Portrait.svelte";
  import Shelf from "./Shelf.svelte";

  const { id }: { id: string } = $props();

  const persona = $derived(personas.value?.find((other) => other.id === id));
  const copying = new Action();

  async function copy() {
    await showPersona((await backend.copyPersona(id)).id);
  }

  async function remove() {
    const target = id;
    await backend.removePersona(target);
    unsavedFiles.discard(target);
    navigation.go({ screen: "personas" });
    await loadPersonas();
  }
</script>

{#snippet kept()}
  <Memory persona={id} />
  <Shelf persona={id} />
{/snippet}

{#if persona}
  <Page
    back="personas"
    title={persona.name}
    lead={[ownMark(persona), persona.dates, persona.line].filter(Boolean).join(" · ")}
  >
    {#snippet emblem()}<Portrait {persona} large />{/snippet}
    {#snippet actions()}
      <Button action={copying} work={copy} testid="persona-copy">Make a copy</Button>
      {#if !persona.built_in}
        <RemoveButton name={persona.name} testid="persona-remove" work={remove}>
          Its file is deleted, and its notes on you and the texts on its shelf are erased. This
          cannot be undone.
        </RemoveButton>
      {/if}
    {/snippet}
    <ErrorNote message={copying.error} />
    <!-- What can be changed is what the user came for. -->
    {#if persona.built_in}{@render kept()}{/if}
    <PersonaEditor
      {id}
      problem={persona.problem}
      lockedBecause={persona.built_in
        ? "Built in, so it cannot be changed. Make a copy to edit."
        : null}
    />
    {#if !persona.built_in}{@render kept()}{/if}
  </Page>
{:else}
  <Page back="personas" title="No such persona" lead="It has been removed.">
    <ErrorNote message={personas.error} retry={loadPersonas} />
  </Page>
{/if}
