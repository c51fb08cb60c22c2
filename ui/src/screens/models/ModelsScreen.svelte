<script lang="ts">
  import Cpu from "@lucide/svelte/icons/cpu";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Page from "../../components/Page.svelte";
  import { computer, drops, models, navigation } from "../../lib/app";
  import { counted, formatMemory } from "../../lib/format";
  import { Action } from "../../lib/state/action.svelte";
  import Catalogue from "./Catalogue.svelte";
  import LocalModels from "./LocalModels.svelte";
  import MissingHelpers from "./MissingHelpers.svelte";
  import Servers from "./Servers.svelte";

  const TABS = { local: "On this computer", catalogue: "Get more", servers: "Your servers" };

  const { catalogue } = models;
  const adding = new Action();
  const unfinished =
    models.downloads.size > 0 || models.all.some((model) => model.partial_bytes > 0);
  const usual = unfinished || (catalogue.value && !models.usual) ? "catalogue" : "local";
  let tab = $state(("tab" in navigation.route && navigation.route.tab) || usual);
  let added = $state("");

  function add(choose: () => Promise<string[]>) {
    tab = "local";
    return adding.run(async () => {
      added = "";
      const paths = await choose();
      if (paths.length > 0) added = `Added ${counted((await models.add(paths)).length, "model")}.`;
    });
  }

  $effect(() => drops.on((paths) => add(() => Promise.resolve(paths))));
</script>

<Page title="Models" lead="A model gives the thinkers their words.">
  {#snippet actions()}
    {#if computer.value}
      <p class="cluster hint" data-testid="computer">
        <Cpu />
        {computer.value.description} · {formatMemory(computer.value.memory_bytes)}
      </p>
    {/if}
  {/snippet}
  {#if computer.value?.notice}<p class="caution">{computer.value.notice}</p>{/if}
  <div class="tabs" role="group" aria-label="Which models">
    {#each Object.entries(TABS) as [id, name] (id)}
      <button
        type="button"
        data-testid="models-{id}"
        aria-pressed={tab === id}
        onclick={() => (tab = id)}
      >
        {name}
      </button>
    {/each}
  </div>
  <ErrorNote message={catalogue.error} retry={() => catalogue.load()} />
  {#if tab === "servers"}
    <Servers />
  {:else if !catalogue.value}
    {#if !catalogue.error}<p class="hint">Looking for models…</p>{/if}
  {:else if tab === "catalogue"}
    <Catalogue />
  {:else}
    {#if models.usable.length > 0}<MissingHelpers />{/if}
    <LocalModels {adding} {added} {add} onbrowse={() => (tab = "catalogue")} />
  {/if}
</Page>

<style>
  .tabs {
    border-bottom: 1px solid var(--rule);
  }
  p.cluster {
    gap: 0.4rem;
  }
</style>
