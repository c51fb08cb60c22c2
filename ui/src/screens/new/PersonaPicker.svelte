<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { composer, loadPersonas, personas } from "../../lib/app";
  import { SEATS, seatHint, toggleSeat } from "../../lib/draft";
  import PersonaCard from "./PersonaCard.svelte";

  const SEEN_AT_A_GLANCE = 6;

  let search = $state("");
  const seats = $derived(composer.draft.seats);
  const most = $derived(SEATS[composer.draft.kind].most);
  const all = $derived((personas.value ?? []).filter(({ problem }) => problem === null));
  const many = $derived(all.length > SEEN_AT_A_GLANCE);
  const shown = $derived(
    all.filter(({ name, line }) =>
      `${name} ${line}`.toLowerCase().includes(search.trim().toLowerCase()),
    ),
  );
</script>

<section class="stack" aria-labelledby="thinkers">
  <header>
    <h2 id="thinkers" class="label">Thinkers</h2>
    <p class="hint" role="status">
      {seatHint(composer.draft)}
    </p>
    {#if many}
      <input
        type="search"
        aria-label="Find a thinker"
        placeholder="Find a thinker"
        bind:value={search}
      />
    {/if}
  </header>
  <ErrorNote message={personas.error} retry={() => loadPersonas()} />
  {#if shown.length > 0}
    <div class={["cards", { many }]}>
      {#each shown as persona (persona.id)}
        <PersonaCard
          {persona}
          place={seats.findIndex((seat) => seat.persona === persona.id)}
          full={seats.length >= most}
          ontoggle={() => (composer.draft.seats = toggleSeat(seats, persona.id, most))}
        />
      {/each}
    </div>
  {:else if personas.value}
    <p class="hint">No thinker matches. Try fewer letters.</p>
  {:else if !personas.error}
    <p class="hint">Loading the thinkers…</p>
  {/if}
</section>

<style>
  header {
    display: flex;
    align-items: baseline;
    gap: 0.6rem;
  }
  input {
    width: 11rem;
    margin-left: auto;
  }
  .cards {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(11.5rem, 1fr));
    gap: 0.6rem;
  }
  .many {
    max-height: 21rem;
    overflow-y: auto;
  }
</style>
