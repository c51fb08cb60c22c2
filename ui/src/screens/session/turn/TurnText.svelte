<script lang="ts">
  import { notices } from "../../../lib/app";
  import { backend } from "../../../lib/backend";
  import { messageOf } from "../../../lib/failure";
  import { runsOf } from "../../../lib/inline";

  const { text }: { text: string } = $props();

  function open(url: string) {
    backend.openLink(url).catch((error) => notices.add(messageOf(error)));
  }
</script>

<!-- A link has no href: the webview could fetch it ahead, or be sent there by a drag. -->
{#each runsOf(text) as { kind, text: words }, index (index)}
  {#if kind === "link"}<span
      class="link"
      role="link"
      tabindex="0"
      data-testid="turn-link"
      title="Open in your browser"
      onclick={() => open(words)}
      onkeydown={({ key }) => key === "Enter" && open(words)}
    >
      {words}
    </span>{:else if kind === "strong"}<strong>{words}</strong>{:else if kind === "code"}<code>
      {words}
    </code>{:else}{words}{/if}
{/each}

<style>
  span {
    cursor: pointer;
  }
  strong {
    font-weight: 620;
  }
  code {
    font: 0.85em var(--mono);
  }
</style>
