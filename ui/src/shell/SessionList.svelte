<script lang="ts">
  import ErrorNote from "../components/ErrorNote.svelte";
  import StatusLabel from "../components/StatusLabel.svelte";
  import { navigation, sessions } from "../lib/app";
  import { formatDate } from "../lib/format";
  import NavItem from "./NavItem.svelte";

  const all = $derived(sessions.all);
  const openId = $derived(navigation.route.screen === "session" ? navigation.route.id : null);
</script>

<h2 id="sessions-heading" class="eyebrow">Sessions</h2>
<div class="list">
  <ErrorNote message={sessions.listError} retry={() => sessions.loadList()} />
  {#if all.length > 0}
    <ul aria-labelledby="sessions-heading">
      {#each all as session (session.id)}
        {const { id, title, created_at } = $derived(session.summary)}
        <li>
          <NavItem testid="session-link" current={id === openId} to={{ screen: "session", id }}>
            <span class="title">{title}</span>
            <span class="facts">
              <time datetime={created_at}>{formatDate(created_at)}</time>
              <StatusLabel status={session.status} />
            </span>
          </NavItem>
        </li>
      {/each}
    </ul>
  {:else if !sessions.listError}
    <p class="hint">
      {sessions.listed ? "Nothing yet. Begin a session, and it will be kept here." : "Loading…"}
    </p>
  {/if}
</div>

<style>
  h2 {
    padding: 1.4rem 1.25rem 0.4rem;
  }
  .list {
    flex: 1;
    min-height: 0;
    padding: 0 0.6rem 0.6rem;
    overflow-y: auto;
  }
  li + li {
    margin-top: 2px;
  }
  p {
    padding-inline: 0.65rem;
  }
  .title {
    display: -webkit-box;
    overflow: hidden;
    font: 0.875rem/1.4 var(--serif);
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  .facts {
    display: flex;
    flex-wrap: wrap;
    justify-content: space-between;
    column-gap: 0.5rem;
    margin-top: 0.2rem;
    color: var(--muted);
    font-size: 0.72rem;
  }
</style>
