<script lang="ts">
  import Likeness from "../../components/Likeness.svelte";
  import type { PersonaView } from "../../lib/types";

  const { persona, large = false }: { persona: PersonaView; large?: boolean } = $props();
</script>

<span class={{ large }} aria-hidden="true">
  <Likeness persona={persona.id} name={persona.built_in ? persona.id : persona.name} />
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
</style>
