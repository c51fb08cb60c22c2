<script lang="ts">
  import { composer } from "../../lib/app";
  import { ROUNDS } from "../../lib/draft";

  // A changed setting is not hidden from a user who comes back to the draft.
  let open = $state(composer.draft.rounds !== ROUNDS.usual);
</script>

<details bind:open>
  <summary data-testid="more-options">More options</summary>
  <div>
    <label for="rounds">Rounds</label>
    <input
      id="rounds"
      data-testid="rounds"
      type="number"
      min={ROUNDS.min}
      max={ROUNDS.max}
      aria-describedby="rounds-hint"
      bind:value={composer.draft.rounds}
    />
    <p id="rounds-hint" class="hint">
      From {ROUNDS.min} to {ROUNDS.max}. Each thinker speaks once a round.
    </p>
  </div>
</details>

<style>
  summary {
    width: fit-content;
    color: var(--muted);
    cursor: pointer;
  }
  div {
    display: flex;
    align-items: center;
    gap: 0.75rem;
    margin-top: 0.6rem;
  }
  input {
    width: 5rem;
  }
</style>
