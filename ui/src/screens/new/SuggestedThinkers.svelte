<script lang="ts">
  import { composer } from "../../lib/app";

  const suggested = $derived(composer.intake.value?.suggested ?? []);
  const seated = $derived(composer.draft.seats.map(({ persona }) => persona));
  const taken = $derived(
    seated.length === suggested.length && suggested.every(({ id }) => seated.includes(id)),
  );
</script>

{#if suggested.length > 0}
  <section class="panel stack" aria-labelledby="suggested">
    <header class="cluster">
      <h2 id="suggested" class="label">These will differ on it</h2>
      <button
        type="button"
        class="button"
        data-testid="use-suggested"
        aria-disabled={taken}
        onclick={() => composer.seat(suggested)}
      >
        {taken ? "Seated" : "Seat them"}
      </button>
    </header>
    <ul class="stack">
      {#each suggested as { id, name, line } (id)}
        <li>
          <p class="name">{name}</p>
          <p class="hint">{line}</p>
        </li>
      {/each}
    </ul>
  </section>
{/if}

<style>
  header {
    justify-content: space-between;
  }
  .name {
    font: 560 0.9rem/1.4 var(--serif);
  }
</style>
