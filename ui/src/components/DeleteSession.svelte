<script lang="ts">
  import { backend } from "../lib/backend";
  import { formatDate } from "../lib/format";
  import { readOnMount } from "../lib/state/resource.svelte";
  import type { SessionSummary } from "../lib/types";
  import ErrorNote from "./ErrorNote.svelte";
  import FormDialog from "./FormDialog.svelte";

  interface Props {
    session: SessionSummary;
    work: (withBranches: boolean) => Promise<void>;
    onclose: () => void;
  }
  const { session, work, onclose }: Props = $props();

  const branches = readOnMount(() => backend.branches(session.id));
  let withBranches = $state(false);
</script>

<!-- It opens once the branches are known, so that its buttons do not move under the pointer. -->
{#if branches.value || branches.error}
  <FormDialog
    title="Delete “{session.title}”?"
    verb="Delete"
    testid="confirm-delete"
    danger
    work={() => work(withBranches)}
    {onclose}
  >
    <p>
      Its transcript goes, and so does all that the thinkers remember from it. This cannot be
      undone.
    </p>
    <ErrorNote
      message={branches.error && `Its branches, if it has any, would be kept: ${branches.error}`}
      retry={() => branches.load()}
    />
    {#if branches.value?.length}
      {const one = $derived(branches.value.length === 1)}
      {const sharing = $derived(branches.value.some(({ branched_from }) => branched_from?.key))}
      <p>
        {#if session.kind === "review"}
          {one ? "This branch or later draft holds" : "These branches or later drafts hold"} some of its
          words:
        {:else}
          {one ? "This branch holds" : "These branches hold"}
          {sharing ? "its question and some of its turns" : "its question"}:
        {/if}
      </p>
      <ul class="rows slim" aria-label="Branches">
        {#each branches.value as { id, title, created_at } (id)}
          <li data-testid="branch">
            <span class="truncate" {title}>{title}</span>
            <time class="hint" datetime={created_at}>{formatDate(created_at)}</time>
          </li>
        {/each}
      </ul>
      <label class="cluster">
        <input type="checkbox" data-testid="delete-branches" bind:checked={withBranches} />
        Delete {one ? "the branch" : "the branches"} too
      </label>
    {/if}
  </FormDialog>
{/if}

<style>
  time {
    flex: none;
    margin-right: 0.6rem;
  }
</style>
