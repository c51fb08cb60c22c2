<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import SeatMark from "../../components/SeatMark.svelte";
  import { composer, models, personas } from "../../lib/app";
  import type { DraftSeat } from "../../lib/draft";
  import { Action } from "../../lib/state/action.svelte";

  const choosing = new Action();

  async function chooseFile(seat: DraftSeat) {
    const path = await models.chooseFile();
    if (path !== null) seat.model = path;
  }
</script>

{#if composer.draft.seats.length > 0}
  <section class="stack" aria-labelledby="seat-models">
    <h2 id="seat-models" class="label">A model for each</h2>
    {#each composer.draft.seats as seat, place (seat.persona)}
      {const name = $derived(
        personas.value?.find(({ id }) => id === seat.persona)?.name ?? seat.persona,
      )}
      <div class="seat">
        <SeatMark id={seat.persona} {place} />
        <span class="name truncate">{name}</span>
        <select
          data-testid="seat-model-{seat.persona}"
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
