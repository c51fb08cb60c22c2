<script lang="ts">
  import type { CitationView } from "../../../lib/types";

  const { citation }: { citation: CitationView } = $props();
</script>

<span class="quote" data-testid="document-citation">{citation.quote}</span><span class="place">
  ✓ {citation.title}, line {citation.line}
</span>

<style>
  .quote {
    text-decoration: underline dotted var(--good);
    text-underline-offset: 0.25em;
  }
  .place {
    margin-inline: 0.3em 0.15em;
    color: var(--good);
    font: 0.7em/1 var(--sans);
    white-space: normal;
    vertical-align: super;
  }
</style>
