<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import SeatMark from "../../components/SeatMark.svelte";
  import { composer, models, personas } from "../../lib/app";
  import { seatsOf, SIDES, type DraftSeat } from "../../lib/draft";
  import { Action } from "../../lib/state/action.svelte";

  const choosing = new Action();
  const seats = $derived(seatsOf(composer.draft));

  async function chooseFile(seat: DraftSeat) {
    const path = await models.chooseFile();
    if (path !== null) seat.model = path;
  }
</script>

{#if seats.length > 0}
  <section class="stack" aria-labelledby="seat-models">
    <h2 id="seat-models" class="label">A model for each</h2>
    {#each seats as seat, place (seat)}
      <!-- Both sides of a motion can be advocates, so its seats go by their side. -->
      {const side = $derived(composer.draft.kind === "motion" ? SIDES[place] : undefined)}
      {const name = $derived(
        side?.name ?? personas.value?.find(({ id }) => id === seat.persona)?.name ?? seat.persona,
      )}
      <div class="seat">
        <SeatMark id={side?.id ?? seat.persona} {place} />
        <span class="name truncate">{name}</span>
        <select
          data-testid="seat-model-{side?.id ?? seat.persona}"
          aria-label="Model for {name}"
          disabled={!models.usual}
          value={seat.model ?? models.usual ?? ""}
          onchange={(event) => (seat.model = event.currentTarget.value)}
        >
          {#each models.choices as { model, label } (model)}
            <option value={model}>{label}</option>
          {:else}
            <option value="">No model yet</option>
          {/each}
        </select>
        <button
          type="button"
          class="button"
          aria-label="GGUF file for {name}"
          onclick={() => choosing.run(() => chooseFile(seat))}
        >
          GGUF file…
        </button>
      </div>
    {/each}
    <ErrorNote message={choosing.error} />
  </section>
{/if}

<style>
  .seat {
    display: flex;
    align-items: center;
    gap: 0.6rem;
  }
  .name {
    flex: 1;
    font: 0.95rem/1.5 var(--serif);
  }
  select {
    width: 42%;
  }
  select:disabled {
    color: var(--muted);
  }
</style>
