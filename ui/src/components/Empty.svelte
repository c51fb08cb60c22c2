<script lang="ts">
  import type { LucideProps } from "@lucide/svelte";
  import type { Component, Snippet } from "svelte";

  interface Props {
    icon: Component<LucideProps>;
    title: string;
    /** What to do next. */
    next: string;
    children?: Snippet;
  }
  const { icon: Icon, title, next, children }: Props = $props();
</script>

<div class="stack" data-testid="empty">
  <span><Icon /></span>
  <p class="label">{title}</p>
  <p class="hint">{next}</p>
  {@render children?.()}
</div>

<style>
  div {
    justify-items: center;
    padding: 2.25rem 1rem;
    text-align: center;
  }
  span {
    display: grid;
    padding: 0.75rem;
    border-radius: 50%;
    background: var(--shelf);
    color: var(--muted);
    font-size: 1.2rem;
  }
  .hint {
    max-width: 26rem;
    margin-block: -0.25rem 0.4rem;
  }
</style>
