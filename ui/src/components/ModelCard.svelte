<script lang="ts">
  import type { Snippet } from "svelte";
  import { models } from "../lib/app";
  import { formatBytes } from "../lib/format";
  import type { ModelView } from "../lib/types";
  import ErrorNote from "./ErrorNote.svelte";
  import ModelProgress from "./ModelProgress.svelte";

  const { model, whenInstalled }: { model: ModelView; whenInstalled?: Snippet<[ModelView]> } =
    $props();

  const VERBS = { active: "Pause", paused: "Resume", failed: "Try again" };
  const download = $derived(models.downloads.get(model.name));
  const active = $derived(download?.state === "active");
  const verb = $derived(download ? VERBS[download.state] : "Download");
</script>

<li class="stack">
  <div class="row">
    <div>
      <p class="label">
        {model.title}
        {#if model.default}<span class="eyebrow">Default</span>{/if}
      </p>
      <p class="description">{model.description}</p>
      <p class="hint">{formatBytes(model.download_bytes)} download · {model.license}</p>
    </div>
    {#if model.installed}
      <p class="installed" data-testid="model-installed-{model.name}">Installed</p>
    {:else}
      <button
        type="button"
        class={["button", { primary: model.default && !active }]}
        data-testid="{active ? 'pause' : 'get'}-model-{model.name}"
        aria-label="{verb}: {model.title}"
        onclick={() => (active ? models.pause(model.name) : models.download(model.name))}
      >
        {verb}
      </button>
    {/if}
  </div>
  {#if model.installed}
    {@render whenInstalled?.(model)}
  {:else if download}
    {#if download.state !== "failed"}
      <ModelProgress name={model.title} progress={download.progress} paused={!active} />
    {/if}
    <ErrorNote message={download.error} />
  {/if}
</li>

<style>
  li {
    padding: 0.85rem 1rem;
    border: 1px solid var(--rule);
    border-radius: var(--radius);
    background: var(--card);
  }
  .row {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 1.5rem;
  }
  .eyebrow {
    margin-left: 0.4rem;
  }
  .description {
    margin-block: 0.2rem;
  }
  .installed {
    flex: none;
    color: var(--good);
    font-weight: 500;
  }
</style>
