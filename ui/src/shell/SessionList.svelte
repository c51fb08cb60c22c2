<script lang="ts">
  import ErrorNote from "../components/ErrorNote.svelte";
  import SessionState from "../components/SessionState.svelte";
  import { navigation, sessions } from "../lib/app";
  import { formatDay } from "../lib/format";
  import { KINDS } from "../lib/kinds";
  import NavItem from "./NavItem.svelte";

  const all = $derived(sessions.all);
  const openId = $derived(navigation.route.screen === "session" ? navigation.route.id : null);
</script>

<h2 id="sessions-heading" class="eyebrow">Recent</h2>
<div class="list">
  <ErrorNote message={sessions.listError} retry={() => sessions.loadList()} />
  {#if all.length > 0}
    <ul aria-labelledby="sessions-heading">
      {#each all as session (session.id)}
        {const { id, kind, title, created_at, branched_from: from } = $derived(session.summary)}
        <li>
          <NavItem
            testid="session-link"
            {title}
            current={id === openId}
            to={{ screen: "session", id }}
          >
            <span class="words grow">
              <span class="title truncate">{title}</span>
              <span class="facts">
                <span class="truncate">
                  {from
                    ? from.key
                      ? "Branch"
                      : "New run"
                    : KINDS[kind].name}{#if session.status === "complete"}
                    &nbsp;· <time datetime={created_at}>{formatDay(created_at)}</time>{/if}
                </span>
                <SessionState summary={session.summary} />
              </span>
            </span>
          </NavItem>
        </li>
      {/each}
    </ul>
  {:else if !sessions.listError}
    <p class="hint">
      {sessions.listed ? "Begin a session, and it will be kept here." : "Loading…"}
    </p>
  {/if}
</div>

<style>
  h2 {
    padding: 1.1rem 1.15rem 0.3rem;
  }
  .list {
    flex: 1;
    min-height: 4rem;
    padding: 0 0.5rem 0.5rem;
    overflow-y: auto;
  }
  li + li {
    margin-top: 1px;
  }
  p {
    padding-inline: 0.65rem;
  }
  .words {
    padding-block: 0.1rem;
  }
  .title {
    display: block;
    font: 0.875rem/1.45 var(--serif);
  }
  @media (min-height: 760px) {
    .title {
      display: -webkit-box;
      white-space: normal;
      -webkit-box-orient: vertical;
      -webkit-line-clamp: 2;
      line-clamp: 2;
    }
  }
  .facts {
    display: flex;
    justify-content: space-between;
    column-gap: 0.5rem;
    color: var(--muted);
    font-size: 0.7rem;
  }
</style>
