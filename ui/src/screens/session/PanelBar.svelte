<script lang="ts">
  import Modal from "../../components/Modal.svelte";
  import { formatConfidence } from "../../lib/format";
  import { foldable, latest, sectionAnchor } from "../../lib/outline";
  import { reveal } from "../../lib/reveal";
  import type { Session } from "../../lib/state/session.svelte";
  import type { Section } from "../../lib/transcript";
  import RequirementList from "./details/RequirementList.svelte";

  const { session, sections, found }: { session: Session; sections: Section[]; found: number } =
    $props();

  let showing = $state<"Contents" | "Requirements" | null>(null);
  const reading = $derived(session.reading);
  const long = $derived(foldable(sections));
  const allFolded = $derived(long.every((key) => reading.folded.has(key)));
  const titled = $derived(sections.filter(({ title }) => title));
  const requirements = $derived(latest(session.transcript, "requirements"));
  const verdict = $derived(latest(session.transcript, "verdict"));

  function jump(section: Section, close: () => void) {
    close();
    reveal(sectionAnchor(section));
  }
</script>

{#snippet tab(view: typeof reading.view, name: string)}
  <button
    type="button"
    data-testid="view-{view}"
    aria-pressed={reading.view === view}
    onclick={() => (reading.view = view)}
  >
    {name}
  </button>
{/snippet}

{#snippet tool(name: string, testid: string, onclick: () => void)}
  <button type="button" class="link" data-testid={testid} {onclick}>{name}</button>
{/snippet}

<div class="bar">
  {#if session.summary.kind === "review"}
    <div class="tabs lead" role="group" aria-label="View">
      {@render tab("findings", found > 0 ? `Work and findings (${found})` : "Work and findings")}
      {@render tab("transcript", "Transcript")}
    </div>
  {:else if verdict}
    <p class="lead hint" data-testid="last-verdict">
      {verdict.verdict === "DONE" ? "Settled" : "Not settled"} · confidence {formatConfidence(
        verdict,
      )}
    </p>
  {:else}
    <p class="lead hint">No verdict yet</p>
  {/if}
  {#if reading.view === "transcript"}
    {#if long.length > 0}
      {@render tool(allFolded ? "Unfold all" : "Fold long turns", "fold-all", () =>
        allFolded ? reading.folded.clear() : reading.fold(long),
      )}
    {/if}
    {#if requirements}
      {@render tool("Requirements", "show-requirements", () => (showing = "Requirements"))}
    {/if}
    {#if titled.length > 1}{@render tool("Contents", "contents", () => (showing = "Contents"))}{/if}
  {/if}
</div>
{#if showing}
  <Modal title={showing} wide={showing === "Requirements"} onclose={() => (showing = null)}>
    {#snippet children(close: () => void)}
      {#if showing === "Requirements"}
        <!-- Takes the focus, so that a long list opens at its top and not at the button. -->
        <div tabindex="-1"><RequirementList items={requirements?.items ?? []} /></div>
      {:else}
        <ol>
          {#each titled as section (section.key)}
            <li>{@render tool(section.title, "contents-link", () => jump(section, close))}</li>
          {/each}
        </ol>
      {/if}
      <footer>
        <button type="button" class="button" data-testid="close-dialog" onclick={close}>
          Close
        </button>
      </footer>
    {/snippet}
  </Modal>
{/if}

<style>
  .bar {
    display: flex;
    align-items: baseline;
    gap: 1rem;
    padding: 0.45rem 1.25rem 0;
    border-bottom: 1px solid var(--rule);
    font-size: 0.8125rem;
  }
  .lead {
    flex: 1;
  }
  p {
    padding-bottom: 0.45rem;
  }
  [tabindex] {
    outline: none;
  }
  li {
    padding-block: 0.15rem;
  }
  footer {
    text-align: end;
  }
</style>
