<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import DownloadButton from "../../components/DownloadButton.svelte";
  import DownloadState from "../../components/DownloadState.svelte";
  import ModelCard from "../../components/ModelCard.svelte";
  import { models } from "../../lib/app";
  import HubField from "./HubField.svelte";
  import RemoveModel from "./RemoveModel.svelte";

  const listed = $derived(
    models.all
      .filter(
        ({ origin, installed }) => origin === "catalogue" || (origin === "added" && !installed),
      )
      .sort((a, b) => Number(b.recommended) - Number(a.recommended)),
  );
</script>

<ul class="rows" aria-label="Catalogue">
  {#each listed as model (model.name)}
    {const { name, title } = $derived(model)}
    <ModelCard {model}>
      {#snippet actions()}
        {#if model.installed}
          <p class="badge good" data-testid="model-installed-{name}"><Check /> Installed</p>
        {:else}
          {#if models.downloadOf(name) && !models.isDownloading(name)}<RemoveModel
              {name}
              {title}
            />{/if}
          <DownloadButton {name} {title} primary={model.recommended} />
        {/if}
      {/snippet}
      <DownloadState {name} {title} />
    </ModelCard>
  {/each}
</ul>
<HubField />
