<script lang="ts">
  import { models, navigation } from "../lib/app";
  import { modelLabel } from "../lib/format";
  import type { Remedy } from "../lib/types";
  import Button from "./Button.svelte";
  import DownloadButton from "./DownloadButton.svelte";
  import DownloadState from "./DownloadState.svelte";
  import TemplateOffer from "./TemplateOffer.svelte";

  /** The other remedies are fields of the form that is on show, or only for the command line. */
  const { remedy }: { remedy: Remedy } = $props();
</script>

{#if remedy.type === "get_model"}
  {const { name } = $derived(remedy)}
  {const title = $derived(models.get(name)?.title ?? modelLabel(name))}
  <div class="stack" data-testid="remedy">
    {#if models.get(name)?.installed}
      <p role="status">{title} is ready.</p>
    {:else}
      <p><DownloadButton {name} {title} /></p>
      <DownloadState {name} {title} />
    {/if}
  </div>
{:else if remedy.type === "name_template"}
  <TemplateOffer model={remedy.model} />
{:else if remedy.type === "give_server_key" && navigation.route.screen !== "models"}
  <p data-testid="remedy">
    <Button onclick={() => navigation.go({ screen: "models", tab: "servers" })}>
      Give the server’s key…
    </Button>
  </p>
{/if}
