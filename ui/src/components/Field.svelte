<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    label: string;
    hint?: string;
    /** Spread the argument on the control: it ties the label and the hint to it. */
    control: Snippet<[{ id: string; "aria-describedby": string | undefined }]>;
  }
  const { label, hint, control }: Props = $props();

  const id = $props.id();
</script>

<div class="field">
  <label for={id}>{label}</label>
  <div class="stack">
    {@render control({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
    {#if hint}<p id="{id}-hint" class="hint">{hint}</p>{/if}
  </div>
</div>

<style>
  .field {
    display: grid;
    grid-template-columns: 8.5rem minmax(0, 1fr);
    align-items: start;
    gap: 0.75rem;
  }
  label {
    padding-top: calc(0.4rem + 1px);
  }
  .stack {
    gap: 0.3rem;
  }
  .stack > :global([type="checkbox"]) {
    margin-top: 0.45rem;
  }
  .stack > :global([type="number"]) {
    width: 8.5rem;
  }
  @container page (width < 26rem) {
    .field {
      grid-template-columns: minmax(0, 1fr);
      gap: 0.25rem;
    }
  }
</style>
