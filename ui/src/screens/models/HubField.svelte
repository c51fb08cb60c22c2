<script lang="ts">
  import Button from "../../components/Button.svelte";
  import DownloadButton from "../../components/DownloadButton.svelte";
  import DownloadState from "../../components/DownloadState.svelte";
  import { models } from "../../lib/app";
  import { sends } from "../../lib/keys";
  import RemoveModel from "./RemoveModel.svelte";

  let typed = $state("");
  let got = $state("");
  const unlisted = $derived([...models.downloads].filter(([name]) => !models.get(name)));

  async function get() {
    const name = typed.trim();
    if (name === "") return;
    typed = got = "";
    await models.download(name);
    if (!models.downloads.has(name)) got = name;
  }
</script>

<section class="stack" aria-labelledby="hub">
  <h2 id="hub" class="label">Any model on Hugging Face</h2>
  <div class="cluster">
    <input
      type="text"
      class="grow"
      data-testid="hub-name"
      aria-label="Name on Hugging Face"
      aria-describedby="hub-hint"
      placeholder="owner/repository/file.gguf"
      spellcheck="false"
      bind:value={typed}
      onkeydown={(event) => sends(event) && get()}
    />
    <Button testid="hub-get" aria-disabled={typed.trim() === ""} onclick={get}>Get it</Button>
  </div>
  <p id="hub-hint" class="hint" role="status">
    {got
      ? `${got} is now under “On this computer”.`
      : "Or owner/repository alone, for a model as its maker published it. Conclave makes it smaller."}
  </p>
  {#if unlisted.length > 0}
    <ul class="rows" aria-label="Downloads">
      {#each unlisted as [name, { state }] (name)}
        <li class="stack">
          <div class="cluster">
            <p class="grow">{name}</p>
            {#if state === "paused"}
              <RemoveModel {name} title={name} />
            {:else if state === "failed"}
              <Button look="quiet" onclick={() => models.downloads.delete(name)}>Dismiss</Button>
            {/if}
            <DownloadButton {name} title={name} />
          </div>
          <DownloadState {name} title={name} />
        </li>
      {/each}
    </ul>
  {/if}
</section>
