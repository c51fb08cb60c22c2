<script lang="ts">
  import Modal from "../../components/Modal.svelte";
  import SearchBox from "../../components/SearchBox.svelte";
  import { composer, personas } from "../../lib/app";
  import { matching, SEATS, seatHint, toggleSeat } from "../../lib/draft";
  import PersonaCard from "./PersonaCard.svelte";

  const { onclose }: { onclose: () => void } = $props();

  let search = $state("");
  const { seats, kind } = $derived(composer.draft);
  const most = $derived(SEATS[kind].most);
  // Those who are seated come first, and no card moves while the dialog is open.
  const early = composer.draft.seats.map(({ persona }) => persona);
  const shown = $derived(
    matching(personas.value ?? [], search)
      .filter(({ problem }) => problem === null)
      .sort((a, b) => Number(early.includes(b.id)) - Number(early.includes(a.id))),
  );
</script>

<Modal title="Choose the thinkers" wide {onclose}>
  {#snippet children(close: () => void)}
    <SearchBox label="Find a thinker" bind:value={search} />
    <div class="cards">
      {#each shown as persona (persona.id)}
        {const place = $derived(seats.findIndex((seat) => seat.persona === persona.id))}
        <button
          type="button"
          class="panel choice"
          data-testid="persona-{persona.id}"
          aria-pressed={place >= 0}
          aria-disabled={seats.length >= most && place < 0}
          onclick={() => composer.pick(toggleSeat(seats, persona.id, most))}
        >
          <PersonaCard {persona} {place} />
        </button>
      {:else}
        <p class="hint">No thinker matches. Try fewer letters.</p>
      {/each}
    </div>
    <footer class="cluster">
      <p class="hint" role="status">{seatHint(composer.draft)}</p>
      {#if composer.intake.value}
        <button
          type="button"
          class="button quiet"
          data-testid="use-suggested"
          onclick={() => composer.unpick()}
        >
          Use the suggested
        </button>
      {/if}
      <button
        type="button"
        class="button"
        data-testid="clear-thinkers"
        onclick={() => composer.pick([])}
      >
        Clear
      </button>
      <button type="button" class="button primary" data-testid="close-thinkers" onclick={close}>
        Done
      </button>
    </footer>
  {/snippet}
</Modal>

<style>
  .cards {
    --card-width: 11rem;
    align-content: start;
    grid-auto-rows: max-content;
    height: clamp(6rem, 100vh - 15rem, 30rem);
    overflow-y: auto;
  }
  .choice {
    gap: 0;
    padding: 0.7rem 0.75rem;
  }
  footer p {
    flex: 1;
  }
</style>
