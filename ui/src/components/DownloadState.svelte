<script lang="ts">
  import { models } from "../lib/app";
  import ErrorNote from "./ErrorNote.svelte";
  import ModelProgress from "./ModelProgress.svelte";

  const { name, title }: { name: string; title: string } = $props();

  const download = $derived(models.downloadOf(name));
</script>

{#if download && download.state !== "failed"}
  <ModelProgress name={title} progress={download.progress} paused={download.state === "paused"} />
{/if}
<ErrorNote message={download?.error} />
