<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    label: string;
    hint?: string;
    /** Spread the argument on the control: it ties the label and the hint to it. */
    control: Snippet<[{ "aria-label": string; "aria-describedby": string | undefined }]>;
  }
  const { label, hint, control }: Props = $props();

  const id = $props.id();
</script>

<div class="cluster spread">
  <div class="words">
    <p class="name">{label}</p>
    {#if hint}<p id="{id}-hint" class="hint">{hint}</p>{/if}
  </div>
  {@render control({ "aria-label": label, "aria-describedby": hint ? `${id}-hint` : undefined })}
</div>

<style>
  .cluster {
    column-gap: 1.5rem;
    padding-block: 0.65rem;
  }
  .words {
    flex: 1 1 12rem;
  }
  .name {
    font-weight: 500;
  }
  .cluster > :global(select) {
    width: 14rem;
  }
</style>
