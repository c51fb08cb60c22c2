<script lang="ts">
  import { counted } from "../../../lib/format";
  import type { Query } from "../../../lib/types";

  const { speaker, queries }: { speaker: string; queries: Query[] } = $props();
</script>

<details class="hint">
  <summary data-testid="search">
    {speaker} · searched with {counted(queries.length, "phrasing")}
  </summary>
  <dl>
    {#each queries as { query, found }, index (index)}
      <dt>{query}</dt>
      {#each found as place, at (at)}<dd>{place}</dd>{:else}<dd>Nothing found.</dd>{/each}
    {/each}
  </dl>
</details>

<style>
  dl {
    padding-left: 1rem;
  }
  dt {
    margin-top: 0.35rem;
    color: var(--ink);
  }
  dd {
    padding-left: 1rem;
  }
</style>
