<script lang="ts">
  import { backend } from "../../lib/backend";
  import type { PersonaView } from "../../lib/types";

  const { persona, large = false }: { persona: PersonaView; large?: boolean } = $props();

  // The list is read anew at each focus, which alone should not fetch every picture again.
  const pictured = $derived(persona.has_portrait ? persona.id : null);
  let url = $state<string | null>(null);

  $effect(() => {
    if (pictured === null) return;
    let wanted = true;
    let made: string | undefined;
    backend.personaPortrait(pictured).then(
      (bytes) => {
        if (!wanted) return;
        url = made = URL.createObjectURL(new Blob([new Uint8Array(bytes)], { type: "image/png" }));
      },
      // The initial stands in for a picture that cannot be had.
      () => {},
    );
    return () => {
      wanted = false;
      url = null;
      if (made) URL.revokeObjectURL(made);
    };
  });
</script>

<span class={{ large }} aria-hidden="true">
  {#if url}
    <img src={url} alt="" data-testid="portrait" onerror={() => (url = null)} />
  {:else}
    {[...(persona.built_in ? persona.id : persona.name)][0]?.toUpperCase()}
  {/if}
</span>

<style>
  span {
    display: grid;
    flex: none;
    grid-template: 100% / 100%;
    place-items: center;
    width: 2.5em;
    height: 2.5em;
    overflow: hidden;
    border-radius: 50%;
    background: var(--accent-wash);
    color: var(--accent);
    font: 600 0.95rem/1 var(--serif);
  }
  .large {
    font-size: 1.5rem;
  }
  img {
    width: 100%;
    height: 100%;
    object-fit: cover;
    object-position: top;
  }
</style>
