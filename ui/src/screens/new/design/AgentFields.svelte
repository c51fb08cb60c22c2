<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import { personas } from "../../../lib/app";
  import { backend } from "../../../lib/backend";
  import { nextAgent } from "../../../lib/config";
  import { marked, ownFirst } from "../../../lib/format";
  import { readOnMount } from "../../../lib/state/resource.svelte";
  import type { AgentDraft } from "../../../lib/types";

  let { agents = $bindable() }: { agents: AgentDraft[] } = $props();

  const roles = readOnMount(backend.roles);

  let adder: HTMLElement;
  const builtIn = $derived(roles.value ?? []);
  const others = $derived(
    ownFirst(personas.value ?? []).filter(
      ({ id, problem }) => problem === null && !builtIn.some((role) => role.id === id),
    ),
  );
  const groups = $derived(Object.entries({ Specialists: builtIn, Personas: others }));

  function remove(index: number) {
    agents = agents.filter((_, other) => other !== index);
    // The button is about to go, and would take the focus with it.
    adder.focus();
  }
</script>

<p>Each agent proposes a design from its role, and criticizes those of the others.</p>
<ErrorNote message={roles.error} retry={() => roles.load()} />
<div class="agents">
  {#each ["Name", "Role", "Id", ""] as title (title)}
    <span class="hint" aria-hidden="true">{title}</span>
  {/each}
  {#each agents as agent, index (agent)}
    {const which = $derived(`agent ${index + 1}`)}
    <input
      type="text"
      data-testid="agent-name"
      aria-label="Name of {which}"
      bind:value={agent.name}
    />
    <select data-testid="agent-role" aria-label="Role of {which}" bind:value={agent.role}>
      {#each groups as [label, members] (label)}
        <optgroup {label}>
          {#each members as member (member.id)}<option value={member.id} title={member.line}>
              {marked(member.name, member)}
            </option>{/each}
        </optgroup>
      {/each}
    </select>
    <input
      type="text"
      data-testid="agent-id"
      aria-label="Id of {which}"
      spellcheck="false"
      bind:value={agent.id}
    />
    <Button
      look="link"
      testid="agent-remove"
      aria-label="Remove {which}"
      onclick={() => remove(index)}
    >
      Remove
    </Button>
  {/each}
</div>
<p>
  <button
    type="button"
    class="button"
    data-testid="agent-add"
    bind:this={adder}
    onclick={() => (agents = [...agents, nextAgent(agents, builtIn)])}
  >
    Add an agent
  </button>
</p>

<style>
  .agents {
    display: grid;
    grid-template-columns: minmax(0, 3fr) minmax(0, 3fr) minmax(0, 2fr) auto;
    align-items: center;
    gap: 0.4rem 0.6rem;
  }
</style>
