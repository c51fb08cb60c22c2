<script lang="ts">
  import type { Calculation } from "../../../lib/types";

  const { items }: { items: Calculation[] } = $props();
</script>

<ul class="stack">
  {#each items as { what, steps, result }, index (index)}
    <li class="callout" data-testid="calculation">
      <h4 class="label cluster spread"><span>{what}</span> <strong>{result}</strong></h4>
      {#if steps.length > 0}
        <table aria-label="The working for {what}">
          <tbody>
            {#each steps as step, at (at)}
              <tr>
                <th scope="row">{step.label}</th>
                <td class="sum">{step.sum === step.result ? "" : `${step.sum} =`}</td>
                <td class="result">{step.result}</td>
              </tr>
            {/each}
          </tbody>
        </table>
      {/if}
    </li>
  {/each}
</ul>

<style>
  h4 {
    margin: 0;
  }
  table {
    width: 100%;
    margin-top: 0.6rem;
    border-collapse: collapse;
    font-size: 0.8125rem;
    font-variant-numeric: tabular-nums;
  }
  tr {
    border-top: 1px solid var(--rule);
  }
  th {
    padding: 0.25rem 0;
    font-weight: inherit;
    text-align: start;
    vertical-align: baseline;
  }
  td {
    padding: 0.25rem 0 0.25rem 0.6rem;
    text-align: end;
    vertical-align: baseline;
  }
  .sum {
    color: var(--muted);
  }
  .result {
    width: 1%;
    white-space: nowrap;
  }
</style>
