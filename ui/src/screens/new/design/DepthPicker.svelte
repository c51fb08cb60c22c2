<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import { composer, designPlanner as planner } from "../../../lib/app";
  import { capitalized, formatEstimate } from "../../../lib/format";

  const picked = $derived(composer.design.depth);
  const depth = $derived(picked || planner.preview?.depth);
</script>

{#if planner.preview}
  <section class="stack" aria-labelledby="depth">
    <h2 id="depth" class="label">
      Depth
      {#if !depth}<span class="hint">the config decides; pick a depth to cut it shorter</span>{/if}
    </h2>
    <div class="depths">
      {#each planner.preview.depths as { name, line, seconds } (name)}
        <Button
          look="choice"
          testid="depth-{name}"
          aria-pressed={name === depth}
          onclick={() => (composer.design.depth = name)}
        >
          <span class="label">{capitalized(name)}</span>
          <span class="hint grow">{capitalized(line)}</span>
          {#if !planner.failure}<span>{capitalized(formatEstimate(seconds))}</span>{/if}
        </Button>
      {/each}
    </div>
    {#if picked}
      <p class="hint">
        <Button look="link" testid="depth-clear" onclick={() => (composer.design.depth = "")}>
          Leave the depth to {composer.design.config || planner.preview.config
            ? "the config"
            : "Conclave"}
        </Button>
      </p>
    {/if}
  </section>
{/if}

<style>
  .depths {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr));
    gap: 0.6rem;
  }
</style>
