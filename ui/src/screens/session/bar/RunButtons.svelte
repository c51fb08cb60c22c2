<script lang="ts">
  import Pause from "@lucide/svelte/icons/pause";
  import Play from "@lucide/svelte/icons/play";
  import Square from "@lucide/svelte/icons/square";
  import Button from "../../../components/Button.svelte";
  import { commands, sessions } from "../../../lib/app";
  import type { Session } from "../../../lib/state/session.svelte";
  import ChoiceDialog, { type Choice } from "./ChoiceDialog.svelte";

  const { session, ondiscard }: { session: Session; ondiscard: () => Promise<void> } = $props();

  const LABELS = { none: "Resume", going: "Pause", stopping: "Pausing…" };
  const idle = $derived(session.run === "none");
  let asking = $state(false);

  function toggle() {
    if (session.pausable) void (idle ? sessions.run(session) : sessions.pause(session));
  }

  const choices: Choice[] = $derived(
    [
      session.steerable && {
        name: "End it with a result",
        line: "No more is debated. The result is written from what has been said.",
        testid: "stop-and-close",
        work: () => sessions.steer(session, { word: "close" }),
      },
      !idle && {
        name: "Keep it for later",
        line: "It stops at once. Every finished turn is kept, and you can resume it.",
        testid: "stop-and-keep",
        work: () => sessions.pause(session),
      },
      {
        name: "Throw it away",
        line: "It stops at once and is deleted. This cannot be undone.",
        testid: "stop-and-delete",
        danger: true,
        work: ondiscard,
      },
    ].filter((choice) => !!choice),
  );

  $effect(() => commands.on("pause", toggle));
</script>

{#if session.pausable}
  <!-- One button for both, so that the keyboard's focus outlasts a pause. -->
  <Button
    look={idle ? "primary" : "quiet"}
    testid={idle ? "resume" : "pause"}
    aria-disabled={session.run === "stopping"}
    onclick={toggle}
  >
    {#if idle}<Play />{:else}<Pause />{/if}
    {LABELS[session.run]}
  </Button>
  {#if !session.concluded}
    <Button look="quiet" testid="stop" onclick={() => (asking = true)}><Square /> Stop…</Button>
    {#if asking}
      <ChoiceDialog title="Stop this session?" {choices} onclose={() => (asking = false)} />
    {/if}
  {/if}
{/if}
