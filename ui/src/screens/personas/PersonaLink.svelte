<script lang="ts">
  import { navigation, unsavedFiles } from "../../lib/app";
  import type { PersonaView } from "../../lib/types";
  import Portrait from "./Portrait.svelte";

  const { persona }: { persona: PersonaView } = $props();
</script>

<button
  type="button"
  class="panel"
  data-testid="persona-link-{persona.id}"
  onclick={() => navigation.go({ screen: "persona", id: persona.id })}
>
  <Portrait {persona} />
  <span class="words">
    <span class="label">
      {persona.name}
      <span class="hint">{persona.dates}</span>
      {#if unsavedFiles.has(persona.id)}<span class="eyebrow">Unsaved changes</span>{/if}
    </span>
    {#if persona.problem}
      <span class="problem">Its file cannot be read: {persona.problem}</span>
    {:else}
      <span class="hint">{persona.line}</span>
    {/if}
  </span>
</button>

<style>
  button {
    display: flex;
    align-items: center;
    gap: 0.85rem;
    width: 100%;
    padding-block: 0.6rem;
  }
  button:hover {
    border-color: var(--edge);
  }
  .words {
    display: grid;
    gap: 0.1rem;
  }
  .eyebrow {
    margin-left: 0.3rem;
    color: var(--accent);
  }
  .problem {
    color: var(--bad);
  }
</style>
