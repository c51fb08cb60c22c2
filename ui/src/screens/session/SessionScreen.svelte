<script lang="ts">
  import { isOver } from "../../lib/format";
  import { onMount } from "svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { sessions } from "../../lib/app";
  import type { Session } from "../../lib/state/session.svelte";
  import { sectionsOf } from "../../lib/transcript";
  import DialogueComposer from "./DialogueComposer.svelte";
  import FollowingScroll from "./FollowingScroll.svelte";
  import SessionBar from "./SessionBar.svelte";
  import SessionEnd from "./SessionEnd.svelte";
  import SessionHeading from "./SessionHeading.svelte";
  import TranscriptSection from "./TranscriptSection.svelte";

  const { session }: { session: Session } = $props();

  const sections = $derived(sectionsOf(session.transcript));

  onMount(() => void sessions.load(session.id));
</script>

<SessionBar {session} />
{#if session.loadError}
  <div class="state">
    <ErrorNote message={session.loadError} retry={() => sessions.load(session.id)} />
  </div>
{:else if !session.loaded}
  <p class="state hint">Opening the session…</p>
{/if}
{#if session.loaded}
  <FollowingScroll startAtEnd={!isOver(session.status)}>
    <SessionHeading summary={session.summary} />
    {#each sections as section (section.key)}
      <TranscriptSection {section} {session} />
    {/each}
    <SessionEnd {session} />
  </FollowingScroll>
  {#if session.summary.kind === "dialogue" && !isOver(session.status) && !session.runsElsewhere}
    <DialogueComposer {session} />
  {/if}
{/if}

<style>
  .state {
    padding: 0.6rem 1.25rem;
  }
</style>
