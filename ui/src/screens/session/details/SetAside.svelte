<script lang="ts">
  import type { Reading } from "../../../lib/state/reading.svelte";
  import type { Finding } from "../../../lib/types";
  import FindingCard from "./FindingCard.svelte";

  const { finding, open, reading }: { finding: Finding; open: boolean; reading: Reading } =
    $props();
</script>

<details data-testid="set-aside" {open}>
  <summary class="hint">Set aside · {finding.problem}</summary>
  <div class="stack">
    <p class="prose" data-testid="set-aside-because">{finding.set_aside}</p>
    <FindingCard {finding} {reading} />
  </div>
</details>

<style>
  div {
    padding: 0.25rem 0 0.5rem 1rem;
  }
  p {
    font-size: 0.875rem;
  }
</style>
