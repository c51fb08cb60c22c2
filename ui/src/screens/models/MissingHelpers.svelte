<script lang="ts">
  import DownloadButton from "../../components/DownloadButton.svelte";
  import DownloadState from "../../components/DownloadState.svelte";
  import { models } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { formatBytes } from "../../lib/format";
  import { Resource } from "../../lib/state/resource.svelte";

  const missing = new Resource(backend.missingHelpers);

  // The catalogue is read again whenever a download ends.
  $effect(() => {
    if (models.catalogue.value) void missing.load();
  });
</script>

{#each missing.value ?? [] as { name, job, without, download_bytes } (name)}
  <div class="stack callout" data-testid="missing-helper">
    <div class="cluster">
      <p class="grow">
        The {job} is missing ({formatBytes(download_bytes)} to download). {without}
      </p>
      <DownloadButton {name} title="the {job}" />
    </div>
    <DownloadState {name} title="the {job}" />
  </div>
{/each}
