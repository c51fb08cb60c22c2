<script lang="ts">
  import Confirm from "../../components/Confirm.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { loadPersonas, navigation, showPersona, unsavedFiles } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { Action } from "../../lib/state/action.svelte";
  import type { PersonaView } from "../../lib/types";
  import BackToPersonas from "./BackToPersonas.svelte";
  import Portrait from "./Portrait.svelte";

  const { persona }: { persona: PersonaView } = $props();

  const copying = new Action();
  let asking = $state(false);

  async function copy() {
    await showPersona((await backend.copyPersona(persona.id)).id);
  }

  async function remove() {
    const { id } = persona;
    await backend.removePersona(id);
    unsavedFiles.discard(id);
    navigation.go({ screen: "personas" });
    await loadPersonas();
  }
</script>

<div class="cluster">
  <Portrait {persona} large />
  <p class="hint">{persona.dates}</p>
  <BackToPersonas />
  <button
    type="button"
    class="button"
    data-testid="persona-copy"
    aria-disabled={copying.busy}
    onclick={() => copying.run(copy)}
  >
    Make a copy
  </button>
  {#if !persona.built_in}
    <button
      type="button"
      class="button"
      data-testid="persona-remove"
      onclick={() => (asking = true)}
    >
      Remove
    </button>
  {/if}
</div>
<ErrorNote message={copying.error} />
{#if asking}
  <Confirm
    title="Remove {persona.name}?"
    verb="Remove"
    testid="confirm-remove"
    work={remove}
    onclose={() => (asking = false)}
  >
    Its file is deleted. This cannot be undone.
  </Confirm>
{/if}

<style>
  div {
    column-gap: 0.85rem;
  }
  p {
    flex: 1;
  }
</style>
