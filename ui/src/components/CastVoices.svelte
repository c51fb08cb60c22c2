<script lang="ts">
  import type { CastView } from "../lib/types";

  const { voices }: { voices: CastView["voices"] } = $props();
</script>

<!-- No list element, because this stands inside buttons too. -->
<span class="voices hint">
  {#each voices as { name, role, adversary }, index (index)}
    <span>
      <span class="name">{name}</span>
      {role}
      {#if adversary && !/adversary/i.test(`${name} ${role}`)}<em>(adversary)</em>{/if}
    </span>
  {/each}
</span>

<style>
  .voices {
    display: grid;
    gap: 0.1rem;
  }
  .name {
    margin-right: 0.15rem;
    color: var(--ink);
    font-weight: 500;
  }
</style>
