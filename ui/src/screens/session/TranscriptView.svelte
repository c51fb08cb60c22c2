<script lang="ts">
  import { untrack } from "svelte";
  import { isOver } from "../../lib/format";
  import { foldable, resultOf } from "../../lib/outline";
  import { isPanel } from "../../lib/panel";
  import type { Session } from "../../lib/state/session.svelte";
  import FollowingScroll from "./FollowingScroll.svelte";
  import Pictures from "./pictures/Pictures.svelte";
  import ComingBack from "./revisit/ComingBack.svelte";
  import SessionEnd from "./SessionEnd.svelte";
  import SessionHeading from "./SessionHeading.svelte";
  import TranscriptSection from "./TranscriptSection.svelte";

  const { session }: { session: Session } = $props();

  const { reading, sections, concluded, floor } = $derived(session);
  const { kind, result_section_types } = $derived(session.summary);
  const result = $derived(concluded ? resultOf(sections, result_section_types, kind) : []);
  const rest = $derived(concluded ? sections.filter(({ isResult }) => !isResult) : sections);

  // What lies two sections back makes room, but nothing is taken from under a reader's eyes.
  $effect.pre(() => {
    if (!reading.following || concluded) return;
    const earlier = sections.slice(0, -2);
    untrack(() => {
      reading.settle(foldable(earlier));
      for (const { place } of earlier.flatMap(({ turns }) => turns))
        floor.together.delete(place.key);
    });
  });

  $effect.pre(() => {
    if (!concluded || reading.resultShown) return;
    untrack(() => {
      reading.resultShown = true;
      if (!reading.following) {
        reading.message ??= "The result is ready, at the top.";
        return;
      }
      floor.together.clear();
      if (isPanel(kind)) reading.settle(foldable(sections));
      reading.following = false;
      reading.bookmark = null;
    });
  });
</script>

<FollowingScroll {reading} live={!isOver(session.status)}>
  <SessionHeading {session} />
  {#if result.length > 0}
    <section id="result" class="result" aria-label="Result" tabindex="-1" data-testid="result">
      {#each result as section (section.key)}<TranscriptSection {section} {session} />{/each}
    </section>
  {/if}
  {#if session.revisitable}<ComingBack {session} />{/if}
  {#if session.pictured}<Pictures {session} />{/if}
  {#each rest as section (section.key)}
    <div class={{ result: section.isResult }}><TranscriptSection {section} {session} /></div>
  {/each}
  <SessionEnd {session} />
</FollowingScroll>

<style>
  :global(.eyebrow.ruled) {
    display: flex;
    align-items: center;
    gap: 0.9rem;
  }
  :global(.eyebrow.ruled)::after {
    content: "";
    flex: 1;
    border-top: 1px solid var(--rule);
  }
  .result {
    margin: 1.5rem -1rem 0;
    padding: 1.5rem 1.75rem 1.75rem;
    border: 1px solid var(--rule);
    border-radius: calc(var(--radius) * 1.5);
    background: var(--card);
    scroll-margin: 1rem;
  }
  .result > :global(:first-child) {
    margin-top: 0;
  }
  @container (min-width: 50rem) {
    .result {
      margin-inline: -1.75rem;
    }
  }
</style>
