<script lang="ts">
  import type { CitationView } from "../../../lib/types";

  const { citation, onopen }: { citation: CitationView; onopen: () => void } = $props();

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    onopen();
  }
</script>

<!-- Not a button element, which cannot wrap from line to line with the text around it. -->
<span
  role="button"
  tabindex="0"
  data-testid="citation"
  aria-haspopup="dialog"
  title="Verified in {citation.title}, line {citation.line}"
  onclick={() => onopen()}
  {onkeydown}
>
  {citation.quote}
</span>

<style>
  span {
    text-decoration: underline dotted var(--good);
    text-underline-offset: 0.25em;
    cursor: pointer;
  }
  span:hover {
    background: var(--good-wash);
  }
  span::after {
    content: "✓";
    margin-left: 0.15em;
    color: var(--good);
    font: 600 0.7em/1 var(--sans);
    vertical-align: super;
  }
</style>
