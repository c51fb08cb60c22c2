<script lang="ts">
  import { isOver } from "../../lib/format";
  import type { Session } from "../../lib/state/session.svelte";
  import type { Section } from "../../lib/transcript";
  import FollowingScroll from "./FollowingScroll.svelte";
  import SessionEnd from "./SessionEnd.svelte";
  import SessionHeading from "./SessionHeading.svelte";
  import TranscriptSection from "./TranscriptSection.svelte";

  const { session, sections }: { session: Session; sections: Section[] } = $props();
</script>

<FollowingScroll startAtEnd={!isOver(session.status)}>
  <SessionHeading summary={session.summary} />
  {#each sections as section (section.key)}
    <TranscriptSection {section} {session} />
  {/each}
  <SessionEnd {session} />
</FollowingScroll>
