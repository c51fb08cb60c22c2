<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Modal from "../../components/Modal.svelte";
  import SearchBox from "../../components/SearchBox.svelte";
  import { composer, personas } from "../../lib/app";
  import { matching, seatHint, toggleSeat } from "../../lib/draft";
  import { ownFirst } from "../../lib/format";
  import { TALKS } from "../../lib/kinds";
  import PersonaCard from "./PersonaCard.svelte";

  const { onclose }: { onclose: () => void } = $props();

  let search = $state("");
  const { seats, kind } = $derived(composer.draft);
  const most = $derived(TALKS[kind].most);
  // Those who are seated come first, and no card moves while the dialog is open.
  const early = composer.draft.seats.map(({ persona }) => persona);
  const shown = $derived(
    matching(ownFirst(personas.value ?? []), search)
      .filter(({ problem }) => problem === null)
      .sort((a, b) => Number(early.includes(b.id)) - Number(early.includes(a.id))),
  );
</script>

<Modal title="Choose the thinkers" wide {onclose}>
  {#snippet children(close: () => void)}
    <SearchBox label="Find a thinker" bind:value={search} />
    <div class="cards seats">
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
      <p class="hint grow" role="status">{seatHint(composer.draft)}</p>
      {#if composer.intake.value}
        <Button look="quiet" testid="use-suggested" onclick={() => composer.unpick()}>
          Use the suggested
        </Button>
      {/if}
      <Button testid="clear-thinkers" onclick={() => composer.pick([])}>Clear</Button>
      <Button look="primary" testid="close-thinkers" onclick={close}>Done</Button>
    </footer>
  {/snippet}
</Modal>

<style>
  .cards {
    align-content: start;
    grid-auto-rows: max-content;
    height: clamp(6rem, 100vh - 15rem, 30rem);
    overflow-y: auto;
  }
  .choice {
    gap: 0;
  }
</style>
