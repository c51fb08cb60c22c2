<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import ModelList from "../../components/ModelList.svelte";
  import { models } from "../../lib/app";
  import { Action } from "../../lib/state/action.svelte";

  const { catalogue } = models;
  const choosing = new Action();

  // Once made, the offer stays for the visit, so that a download is seen to end.
  let offered = $state(false);
  $effect(() => {
    if ((catalogue.value ?? catalogue.error) && !models.usual) offered = true;
  });

  async function chooseFile() {
    await models.chooseFile();
  }
</script>

{#if offered}
  <section class="stack" aria-labelledby="offer">
    <h2 id="offer" class="label">Get a model</h2>
    <p class="hint" role="status">
      {#if models.usual}
        {models.choices[0]?.label} is ready.
      {:else}
        Nobody can speak without one. Download it while you write, or
        <button type="button" class="link" onclick={() => choosing.run(chooseFile)}>
          choose a GGUF file
        </button>.
      {/if}
    </p>
    <ErrorNote message={choosing.error} />
    <ModelList />
  </section>
{/if}
