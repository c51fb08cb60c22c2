<script lang="ts">
  import Branch from "@lucide/svelte/icons/git-branch";
  import Button from "../../components/Button.svelte";
  import ScreenTitle from "../../components/ScreenTitle.svelte";
  import SeatMark from "../../components/SeatMark.svelte";
  import { navigation, sessions } from "../../lib/app";
  import { counted, formatDate, formatName, modelLabel } from "../../lib/format";
  import { isLong } from "../../lib/outline";
  import { isPanel } from "../../lib/panel";
  import type { Session } from "../../lib/state/session.svelte";
  import type { Origin } from "../../lib/types";
  import ServerMark from "./ServerMark.svelte";

  const { session }: { session: Session } = $props();

  const summary = $derived(session.summary);

  const LONGEST_HEADLINE = 160;
  const panel = $derived(isPanel(summary.kind));
  const shape = $derived.by(() => {
    const rounds = counted(session.rounds, "round");
    if (summary.kind === "review") return `review · ${counted(summary.seats.length, "voice")}`;
    if (summary.kind !== "debate") return `${formatName(summary.format)} · ${rounds}`;
    return `design debate · ${session.rounds > 1 && !session.concluded ? "up to " : ""}${rounds}`;
  });
  // A panel's question can be a whole document, and any long one would bury the result.
  const folded = $derived(panel || (session.concluded && isLong(summary.question)));
  const headline = $derived(folded ? summary.title : summary.question || summary.title);
  const brief = $derived(
    folded && summary.question.trim() !== headline ? summary.question.trim() : "",
  );
  let originLost = $state(false);

  async function showOrigin({ session: id, key }: Origin) {
    await sessions.load(id);
    originLost = !sessions.get(id);
    if (!originLost) navigation.go({ screen: "session", id, turn: key || undefined });
  }
</script>

<header class="stack">
  <p class="eyebrow" data-testid="session-format">
    {shape} · {formatDate(summary.created_at)}
  </p>
  <ScreenTitle>
    <span class={{ long: headline.length > LONGEST_HEADLINE }}>{headline}</span>
  </ScreenTitle>
  {#if summary.branched_from}
    {const origin = $derived(summary.branched_from)}
    <p class="origin hint beside" role="status">
      <Branch />
      {#if originLost}
        {origin.key ? "A branch of" : "A new run of"} a session that has been deleted.
      {:else}
        {origin.key ? "A branch." : "A new run of an earlier session."}
        <Button look="link" testid="origin" onclick={() => showOrigin(origin)}>
          {origin.key ? "See where it left the original" : "See the original"}
        </Button>
      {/if}
    </p>
  {/if}
  {#if brief}
    <details open={!isLong(brief) && summary.status !== "complete"}>
      <summary data-testid="brief">
        {summary.kind === "debate" ? "The problem" : panel ? "The brief" : "Your question"}
      </summary>
      <blockquote>{brief}</blockquote>
    </details>
  {/if}
  {#if summary.about}<p class="about">{summary.about}</p>{/if}
  {#if summary.passage}<blockquote>{summary.passage}</blockquote>{/if}
  <ul aria-label="Seats">
    {#each summary.seats as seat (seat.id)}
      <li class="beside">
        <SeatMark {...session.markOf(seat.id)} />
        <div>
          <p class="name">{seat.name}</p>
          <p class="model" title={seat.model}>{modelLabel(seat.model)}</p>
        </div>
        {#if seat.server}<ServerMark address={seat.server} />{/if}
      </li>
    {/each}
  </ul>
  {#if summary.format_because}<p class="hint" data-testid="format-because">
      Why this format: {summary.format_because}
    </p>{/if}
</header>

<style>
  .long {
    display: block;
    font-size: 1.15rem;
    line-height: 1.5;
    white-space: pre-wrap;
  }
  .origin {
    gap: 0.35rem;
  }
  .about {
    color: var(--muted);
    font: italic 1rem/1.6 var(--serif);
    white-space: pre-wrap;
  }
  blockquote {
    padding-left: 0.85rem;
    border-left: 2px solid var(--edge);
    font: 0.925rem/1.6 var(--serif);
    white-space: pre-wrap;
  }
  details blockquote {
    margin-top: 0.5rem;
  }
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 0.6rem 1.75rem;
    margin-top: 0.6rem;
  }
  li {
    gap: 0.55rem;
  }
  .name {
    font: 560 0.9rem/1.25 var(--serif);
  }
  .model {
    color: var(--muted);
    font-size: 0.72rem;
  }
</style>
