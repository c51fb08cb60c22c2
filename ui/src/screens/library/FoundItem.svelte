<script lang="ts">
  import Pencil from "@lucide/svelte/icons/pencil";
  import Trash from "@lucide/svelte/icons/trash";
  import Button from "../../components/Button.svelte";
  import SessionState from "../../components/SessionState.svelte";
  import { navigation, sessions } from "../../lib/app";
  import { formatDay } from "../../lib/format";
  import { KINDS } from "../../lib/kinds";
  import type { Found } from "../../lib/types";

  interface Props extends Found {
    onrename: () => void;
    ondelete: () => void;
  }
  const { session, snippets, onrename, ondelete }: Props = $props();

  const kind = $derived(KINDS[session.kind]);
  const origin = $derived(session.branched_from?.key ? ", a branch" : ", run again");

  function open(turn?: string) {
    navigation.go({ screen: "session", id: sessions.know(session).id, turn });
  }
</script>

<li data-testid="found">
  <span class="kind"><kind.icon /></span>
  <div class="words">
    <button type="button" class="title" data-testid="found-open" onclick={() => open()}>
      {session.title}
    </button>
    <p class="hint facts beside">
      <span class="truncate">
        {kind.name}{session.branched_from ? origin : ""} ·
        <time datetime={session.created_at}>{formatDay(session.created_at)}</time>
        · {session.seats.map(({ name }) => name).join(", ")}
      </span>
      {#if session.seats.some(({ server }) => server)}<span class="badge warn">
          Used a server
        </span>{/if}
      <SessionState summary={session} />
    </p>
  </div>
  <div class="actions">
    <Button
      icon={Pencil}
      testid="found-rename"
      title="Rename"
      aria-label="Rename “{session.title}”"
      onclick={onrename}
    />
    <Button
      icon={Trash}
      testid="found-delete"
      title="Delete"
      aria-label="Delete “{session.title}”"
      onclick={ondelete}
    />
  </div>
  {#each snippets as { key, speaker, parts }, index (index)}
    <button
      type="button"
      class="snippet"
      data-testid="snippet"
      data-key={key}
      onclick={() => open(key || undefined)}
    >
      {#if speaker}<span class="speaker">{speaker}</span>{/if}
      {#each parts as part, at (at)}{#if at % 2}<mark>{part}</mark>{:else}{part}{/if}{/each}
    </button>
  {/each}
</li>

<style>
  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: center;
    gap: 0.3rem 0.85rem;
  }
  .kind {
    display: grid;
    padding: 0.5rem;
    border-radius: var(--radius);
    background: var(--accent-wash);
    color: var(--accent);
  }
  .words {
    position: relative;
  }
  .title {
    display: block;
    font: 520 0.97rem/1.4 var(--serif);
  }
  /* The facts under the title open the session too. */
  .title::after {
    content: "";
    position: absolute;
    inset: 0;
  }
  .title:hover {
    color: var(--accent);
  }
  .facts {
    font-size: 0.76rem;
  }
  .actions {
    display: flex;
    margin-right: -0.35rem;
  }
  .snippet {
    grid-column: 2 / -1;
    padding: 0.25rem 0.7rem;
    border-left: 2px solid var(--wash);
    border-radius: 0 0.3rem 0.3rem 0;
    font: 0.875rem/1.55 var(--serif);
  }
  .snippet:hover {
    border-color: var(--accent);
    background: var(--shelf);
  }
  .speaker {
    margin-right: 0.25rem;
    color: var(--muted);
    font: 600 0.76rem/1 var(--sans);
  }
</style>
