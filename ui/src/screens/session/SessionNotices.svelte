<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { SvelteSet } from "svelte/reactivity";
  import Button from "../../components/Button.svelte";
  import { cutShort, navigation, sessions } from "../../lib/app";
  import { counted } from "../../lib/format";
  import type { Session } from "../../lib/state/session.svelte";

  const shown = $derived(navigation.route.screen === "session" ? navigation.route.id : null);
  const others = $derived([...sessions.unseen].filter(({ id }) => id !== shown));

  const stopped = $derived(
    cutShort.ids
      .flatMap((id) => sessions.get(id) ?? [])
      .filter(({ status }) => status === "paused"),
  );

  /** Until the next start. */
  const putOff = new SvelteSet<Session>();
  const due = $derived(sessions.due.find((one) => one.id !== shown && !putOff.has(one)));

  function lookBack(session: Session) {
    navigation.go({ screen: "session", id: session.id });
    session.telling = session.atRest;
  }

  $effect(() => cutShort.note(sessions.underWay));

  function goOn() {
    for (const session of stopped) void sessions.run(session);
  }

  function news({ status }: Session): string {
    if (status === "waiting") return "Needs your answer";
    return status === "complete" ? "Finished" : "Could not go on";
  }
</script>

<div aria-live="polite">
  {#if stopped.length > 0}
    <div class="notice beside" data-testid="cut-short">
      <p class="truncate grow">
        <strong>{counted(stopped.length, "session")} paused when Conclave closed:</strong>
        {stopped.map(({ summary }) => summary.title).join("; ")}
      </p>
      <Button look="link" testid="go-on" onclick={goOn}>Go on</Button>
      <Button icon={X} aria-label="Dismiss" onclick={() => (cutShort.ids = [])} />
    </div>
  {/if}
  {#if due}
    <div class="notice beside" data-testid="due">
      <p class="truncate grow"><strong>How did it go?</strong> {due.summary.title}</p>
      <Button look="link" testid="open-due" onclick={() => lookBack(due)}>Look back</Button>
      <Button
        icon={X}
        aria-label="Not now"
        title="Not now"
        onclick={({ detail }) => detail < 2 && putOff.add(due)}
      />
    </div>
  {/if}
  {#each others as session (session.id)}
    <div class="notice beside" data-testid="session-notice">
      <p class="truncate grow"><strong>{news(session)}:</strong> {session.summary.title}</p>
      <Button
        look="link"
        testid="open-noticed"
        onclick={() => navigation.go({ screen: "session", id: session.id })}
      >
        Open<span class="visually-hidden"> {session.summary.title}</span>
      </Button>
      <Button icon={X} aria-label="Dismiss" onclick={() => sessions.unseen.delete(session)} />
    </div>
  {/each}
</div>

<style>
  .notice {
    gap: 0.75rem;
    padding: 0.2rem 0.75rem 0.2rem 1.25rem;
    border-bottom: 1px solid var(--rule);
    background: var(--accent-wash);
    font-size: 0.8125rem;
  }
</style>
