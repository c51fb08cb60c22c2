<script lang="ts">
  import { capitalized, weightOf } from "../../../lib/format";
  import type { Coverage } from "../../../lib/types";

  const { rows, reliable }: { rows: Coverage[]; reliable: boolean } = $props();
</script>

<table data-testid="coverage">
  {#if !reliable}
    <caption class="hint">These could not be checked.</caption>
  {/if}
  <thead>
    <tr>
      {#each ["Requirement", "State", "How"] as title (title)}
        <th scope="col" class="eyebrow">{title}</th>
      {/each}
    </tr>
  </thead>
  <tbody>
    {#each rows as { requirement, state, how, by }, index (index)}
      <tr data-testid="coverage-row" data-state={state}>
        <th scope="row">
          <span class="hint">R{requirement.number}</span>
          {requirement.text}
          <span class="hint">{weightOf(requirement)}</span>
        </th>
        <td class={["state", state]}>{capitalized(state)}</td>
        <td>
          {how}
          {#if by}<span class="by hint">{by}</span>{/if}
        </td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    width: 100%;
    border-collapse: collapse;
    font: 0.875rem/1.5 var(--serif);
  }
  caption,
  th,
  td {
    padding: 0.45rem 0.9rem 0.45rem 0;
    text-align: start;
    vertical-align: baseline;
  }
  tr {
    border-bottom: 1px solid var(--rule);
  }
  thead {
    white-space: nowrap;
  }
  tbody th {
    width: 42%;
    font-weight: inherit;
  }
  th .hint:first-child {
    margin-right: 0.3rem;
  }
  .state {
    width: 1%;
    color: var(--muted);
    font: 500 0.8125rem/1.5 var(--sans);
    white-space: nowrap;
  }
  .met {
    color: var(--good);
  }
  .unmet {
    color: var(--bad);
  }
  .by {
    display: block;
  }
</style>
