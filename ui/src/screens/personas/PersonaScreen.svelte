<script lang="ts">
  import Page from "../../components/Page.svelte";
  import { personas } from "../../lib/app";
  import BackToPersonas from "./BackToPersonas.svelte";
  import Memory from "./Memory.svelte";
  import PersonaActions from "./PersonaActions.svelte";
  import PersonaEditor from "./PersonaEditor.svelte";
  import Shelf from "./Shelf.svelte";

  const { id }: { id: string } = $props();

  const persona = $derived(personas.value?.find((other) => other.id === id));
</script>

{#if persona}
  <Page title={persona.name} lead={persona.line}>
    <PersonaActions {persona} />
    <PersonaEditor
      {id}
      problem={persona.problem}
      lockedBecause={persona.built_in
        ? "Built in, so it cannot be changed. Make a copy to edit."
        : null}
    />
    <Shelf persona={id} />
    <Memory persona={id} />
  </Page>
{:else}
  <Page title="No such persona" lead={personas.error ?? "It has been removed."}>
    <p><BackToPersonas /></p>
  </Page>
{/if}
