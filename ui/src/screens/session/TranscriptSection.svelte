<script lang="ts">
  import type { Session } from "../../lib/state/session.svelte";
  import type { Section } from "../../lib/transcript";
  import RemarkItem from "./RemarkItem.svelte";
  import TurnItem from "./TurnItem.svelte";

  const { section, session }: { section: Section; session: Session } = $props();
</script>

<section class={["stack", { result: section.isResult }]}>
  {#if section.title}<h2 class={{ eyebrow: !section.isResult }}>{section.title}</h2>{/if}
  {#each section.turns as turn (turn.place.key)}
    {#if turn.isRemark}
      <RemarkItem remark={turn} {session} inResult={section.isResult} />
    {:else}
      <TurnItem {turn} {session} inResult={section.isResult} />
    {/if}
  {/each}
</section>

<style>
  section {
    gap: 1.5rem;
    margin-top: 2.25rem;
  }
  .eyebrow {
    display: flex;
    align-items: center;
    gap: 0.9rem;
  }
  .eyebrow::after {
    content: "";
    flex: 1;
    border-top: 1px solid var(--rule);
  }
  .result {
    gap: 1.15rem;
    padding: 1.5rem 1.75rem 1.75rem;
    border: 1px solid var(--rule);
    border-top: 3px solid var(--accent);
    border-radius: var(--radius);
    background: var(--card);
  }
  .result h2 {
    font-size: 1.3rem;
  }
</style>
