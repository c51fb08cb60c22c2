<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import { rowsFor, SAME_SIDES } from "../../lib/forms";
  import type { Tension } from "../../lib/types";

  interface Props {
    tensions: Tension[];
    /** Of the voices, in their places. */
    names: string[];
    readonly: boolean;
  }
  let { tensions = $bindable(), names, readonly }: Props = $props();

  let removing = $state<Tension | null>(null);
</script>

{#snippet voices()}
  {#each names as name, place (place)}<option value={place}>{name}</option>{/each}
{/snippet}

<p class="hint">Those whom you expect to clash. They are heard first in the discussion.</p>
{#each tensions as tension, index (index)}
  {const which = $derived(`tension ${index + 1}`)}
  <div class="stack tight" data-testid="tension">
    <div class="beside">
      <select aria-label="One side of {which}" disabled={readonly} bind:value={tension.a}>
        <option value={null}>All the others</option>
        {@render voices()}
      </select>
      against
      <select aria-label="The other side of {which}" disabled={readonly} bind:value={tension.b}>
        {@render voices()}
      </select>
      {#if !readonly}
        <Button
          class="apart"
          look="link"
          aria-label="Remove {which}"
          onclick={() => (removing = tension)}
        >
          Remove
        </Button>
      {/if}
    </div>
    <textarea
      aria-label="The reason for {which}"
      placeholder="What they differ on"
      rows={rowsFor(tension.why)}
      {readonly}
      bind:value={tension.why}></textarea>
    {#if tension.a === tension.b}<p class="hint bad">{SAME_SIDES}</p>{/if}
  </div>
{/each}
{#if !readonly}
  <p>
    <Button testid="tension-add" onclick={() => tensions.push({ a: 0, b: 1, why: "" })}>
      Add a tension
    </Button>
  </p>
{/if}
{#if removing}
  <Confirm
    title="Remove this tension?"
    verb="Remove"
    testid="confirm-remove-tension"
    work={() => void (tensions = tensions.filter((other) => other !== removing))}
    onclose={() => (removing = null)}
  >
    It is deleted when you save the cast.
  </Confirm>
{/if}

<style>
  select {
    min-width: 0;
  }
</style>
