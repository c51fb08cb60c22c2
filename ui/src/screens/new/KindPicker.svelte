<script lang="ts">
  import { composer, models } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { capitalized, formatEstimate } from "../../lib/format";
  import { KINDS } from "../../lib/kinds";
  import { Resource } from "../../lib/state/resource.svelte";
  import type { Kind } from "../../lib/types";

  const OFFERED = Object.keys(KINDS) as Kind[];

  const model = $derived(composer.model ?? models.usual ?? models.recommended?.name);
  // The cards do without a time that cannot be had. Beginning says what is wrong with the model.
  const times = new Resource(async () =>
    model ? backend.kindTimes(model).catch(() => null) : null,
  );
  $effect(() => void times.load());
</script>

<div class="stack">
  <div class="kinds" role="group" aria-label="Kind of session">
    {#each OFFERED as kind (kind)}
      {const { want, icon: Icon } = KINDS[kind]}
      {const seconds = $derived(new Map(times.value).get(kind))}
      <button
        type="button"
        class="panel choice"
        data-testid="kind-{kind}"
        aria-pressed={composer.kind === kind}
        onclick={() => (composer.kind = kind)}
      >
        <span class="want"><Icon /> {want}</span>
        <span class="hint" data-testid="kind-time">
          {kind === "dialogue"
            ? "At your pace"
            : seconds === undefined
              ? ""
              : capitalized(formatEstimate(seconds))}
        </span>
      </button>
    {/each}
  </div>
  <p>{KINDS[composer.kind].lead}</p>
</div>

<style>
  .kinds {
    display: grid;
    grid-template-columns: repeat(5, minmax(0, 1fr));
    gap: 0.6rem;
  }
  @container page (width < 34rem) {
    .kinds {
      grid-template-columns: repeat(3, minmax(0, 1fr));
    }
  }
  button {
    justify-content: space-between;
    gap: 0.2rem;
    padding: 0.7rem 0.8rem 0.6rem;
  }
  .want {
    display: grid;
    gap: 0.35rem;
    font: 560 0.92rem/1.25 var(--serif);
  }
  .want > :global(.lucide) {
    color: var(--accent);
    font-size: 1.1rem;
  }
  .hint {
    min-height: 1.5em;
    font-size: 0.72rem;
  }
  p {
    color: var(--muted);
    font: 0.92rem/1.5 var(--serif);
  }
</style>
