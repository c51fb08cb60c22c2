<script lang="ts">
  import Button from "../../components/Button.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { composer, loadPersonas, personas } from "../../lib/app";
  import { seatHint } from "../../lib/draft";
  import { TALKS } from "../../lib/kinds";
  import PersonaCard from "./PersonaCard.svelte";
  import PersonaPicker from "./PersonaPicker.svelte";

  let picking = $state(false);
  const { kind, seats, picked } = $derived(composer.draft);
  const seated = $derived(
    seats.flatMap(({ persona }) => personas.value?.find(({ id }) => id === persona) ?? []),
  );
  const hint = $derived.by(() => {
    if (seats.length === 0) return "";
    if (seats.length < TALKS[kind].least || seats.length > TALKS[kind].most)
      return seatHint(composer.draft);
    if (picked) return "";
    return seats.length > 1
      ? "suggested, because they will differ on it"
      : "suggested for your question";
  });
</script>

<section class="stack" aria-labelledby="thinkers">
  <header class="cluster spread">
    <h2 id="thinkers" class="label">Thinkers <span class="hint">{hint}</span></h2>
    <Button
      look="small"
      testid="choose-thinkers"
      aria-haspopup="dialog"
      onclick={() => (picking = true)}
    >
      {seated.length > 0 ? "Change…" : "Choose…"}
    </Button>
  </header>
  <ErrorNote message={personas.error} retry={loadPersonas} />
  {#if seated.length > 0}
    <ul class="cards seats">
      {#each seated as persona, place (persona.id)}
        <li class="panel" data-testid="seated" data-persona={persona.id}>
          <PersonaCard {persona} {place} />
        </li>
      {/each}
    </ul>
  {:else}
    <p class="hint vacant">
      {kind === "dialogue"
        ? "Write a question, and a fitting thinker takes a seat. Or choose up to five yourself."
        : "Write your question, and three who will differ on it take their seats."}
    </p>
  {/if}
</section>
{#if picking}<PersonaPicker onclose={() => (picking = false)} />{/if}

<style>
  .vacant {
    padding: 1rem;
    border-radius: var(--radius);
    background: var(--shelf);
    text-align: center;
  }
</style>
