<script lang="ts">
  import Search from "@lucide/svelte/icons/search";
  import type { HTMLInputAttributes } from "svelte/elements";

  interface Props extends HTMLInputAttributes {
    label: string;
    value: string;
  }
  let { label, value = $bindable(), ...rest }: Props = $props();
</script>

<span>
  <Search />
  <input {...rest} type="search" aria-label={label} placeholder={label} bind:value />
</span>

<style>
  span {
    position: relative;
    display: flex;
    flex: 1 1 12rem;
    align-items: center;
  }
  span > :global(.lucide) {
    position: absolute;
    left: 0.7rem;
    color: var(--muted);
    pointer-events: none;
  }
  input {
    appearance: none;
    width: 100%;
    padding-left: 2.15rem;
  }
  input::-webkit-search-decoration,
  input::-webkit-search-cancel-button {
    display: none;
  }
</style>
