<script lang="ts">
  import { navigation, unsavedFiles } from "../../lib/app";
  import { ownMark } from "../../lib/format";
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
      <span class="hint">{[ownMark(persona), persona.dates].filter(Boolean).join(" · ")}</span>
      {#if unsavedFiles.has(persona.id)}<span class="badge accent">Unsaved changes</span>{/if}
    </span>
    {#if persona.problem}
      <span class="bad">Its file cannot be read: {persona.problem}</span>
    {:else}
      <span class="hint">{persona.line}</span>
    {/if}
  </span>
</button>

<style>
  button {
    display: flex;
    align-items: start;
    gap: 0.85rem;
    padding: 0.75rem 0.85rem;
  }
  button:hover {
    border-color: var(--edge);
  }
  .words {
    display: grid;
    gap: 0.1rem;
  }
  .label {
    font-size: 0.95rem;
  }
  .label > .hint {
    font-size: 0.72rem;
    white-space: nowrap;
  }
</style>
