<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { navigation, sessions } from "../../lib/app";
  import type { Session } from "../../lib/state/session.svelte";

  const shown = $derived(navigation.route.screen === "session" ? navigation.route.id : null);
  const others = $derived([...sessions.unseen].filter(({ id }) => id !== shown));

  function news({ status }: Session): string {
    if (status === "waiting") return "Needs your answer";
    return status === "complete" ? "Finished" : "Could not go on";
  }
</script>

<div aria-live="polite">
  {#each others as session (session.id)}
    <div class="notice" data-testid="session-notice">
      <p class="truncate"><strong>{news(session)}:</strong> {session.summary.title}</p>
      <button
        type="button"
        class="link"
        data-testid="open-noticed"
        onclick={() => navigation.go({ screen: "session", id: session.id })}
      >
        Open<span class="visually-hidden"> {session.summary.title}</span>
      </button>
      <button
        type="button"
        class="button quiet icon"
        aria-label="Dismiss"
        onclick={() => sessions.unseen.delete(session)}
      >
        <X />
      </button>
    </div>
  {/each}
</div>

<style>
  .notice {
    display: flex;
    align-items: center;
    gap: 0.75rem;
    padding: 0.2rem 0.75rem 0.2rem 1.25rem;
    border-bottom: 1px solid var(--rule);
    background: var(--accent-wash);
    font-size: 0.8125rem;
  }
  p {
    flex: 1;
  }
  strong {
    font-weight: 600;
  }
</style>
