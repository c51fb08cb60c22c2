<script lang="ts">
  import { portraits } from "../lib/app";

  /** Fills a mark with a persona's portrait, or else with the initial of `name`. */
  const { persona, name }: { persona: string | null | undefined; name: string } = $props();

  const url = $derived(portraits.of(persona));
  let broken = $state<string>();

  $effect(() => void portraits.want(persona));
</script>

{#if url && url !== broken}
  <img src={url} alt="" data-testid="portrait" onerror={() => (broken = url)} />
{:else}
  {[...name][0]?.toUpperCase()}
{/if}

<style>
  img {
    width: 100%;
    height: 100%;
    border-radius: inherit;
    /* The mark's colour still tells the seats apart. */
    border: 1.5px solid transparent;
    object-fit: cover;
    object-position: top;
  }
</style>
