<script lang="ts">
  import type { Snippet } from "svelte";
  import { roving } from "../../../lib/roving";

  interface Props {
    name: string;
    title: string;
    /** How to read it. */
    legend: string;
    children: Snippet;
  }
  const { name, title, legend, children }: Props = $props();
</script>

<figure id="picture-{name}" data-testid="picture-{name}" {@attach roving}>
  <figcaption>
    <h3>{title}</h3>
    <p class="hint">{legend}</p>
  </figcaption>
  {@render children()}
</figure>

<style>
  figure {
    margin: 1.85rem 0 0;
  }
  figcaption {
    margin-bottom: 0.6rem;
  }
  h3 {
    font-size: 1rem;
    font-weight: 620;
  }
</style>
