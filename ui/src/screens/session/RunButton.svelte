<script lang="ts">
  import { isOver } from "../../lib/format";
  import { sessions } from "../../lib/app";
  import type { Session } from "../../lib/state/session.svelte";

  const { session }: { session: Session } = $props();

  const LABELS = { none: "Resume", going: "Stop", stopping: "Stopping…" };
  const idle = $derived(session.run === "none");
</script>

<!-- One button for both, so that the keyboard's focus outlasts a stop. -->
{#if !isOver(session.status) && session.status !== "waiting" && !session.runsElsewhere}
  <button
    type="button"
    class={["button", { primary: idle }]}
    data-testid={idle ? "resume" : "stop"}
    aria-disabled={session.run === "stopping"}
    onclick={() => (idle ? sessions.run(session) : sessions.stop(session))}
  >
    {LABELS[session.run]}
  </button>
{/if}
