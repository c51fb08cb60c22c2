<script lang="ts">
  import Button from "../../components/Button.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Field from "../../components/Field.svelte";
  import RemoveButton from "../../components/RemoveButton.svelte";
  import { models } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { counted } from "../../lib/format";
  import { sends } from "../../lib/keys";
  import { Action } from "../../lib/state/action.svelte";
  import { readOnMount } from "../../lib/state/resource.svelte";

  const servers = readOnMount(backend.servers);
  const adding = new Action();
  let url = $state("");
  let key = $state("");

  const reload = () => Promise.all([servers.load(), models.catalogue.load()]);
  const addOnEnter = (event: KeyboardEvent) => sends(event) && adding.run(add);

  async function add() {
    await backend.addServer(url.trim(), key.trim() || null);
    url = key = "";
    await reload();
  }

  async function remove(name: string) {
    await backend.removeServer(name);
    await reload();
  }
</script>

<div class="stack">
  <p>
    For a model that is too large for this computer, a seat can use a server of your own: vLLM,
    llama-server, Ollama, or any other with OpenAI’s API.
  </p>
  <p class="caution">
    <strong>Words leave this computer.</strong> The server is sent all that its seat reads: your question
    and situation, passages of your documents, and what the other seats say. None of that is sent until
    you pick one of its models. The thinkers’ notes on you stay here, unless you allow them for a session.
  </p>
</div>
<ErrorNote message={servers.error} retry={() => servers.load()} />
{#if servers.value?.length}
  <ul class="rows" aria-label="Servers">
    {#each servers.value as server (server.name)}
      <li class="server" data-testid="server">
        <div>
          <p class="label">
            {server.name}
            <span class="hint">{server.url}{server.has_key ? " · with a key" : ""}</span>
          </p>
          <p class="hint">
            {counted(server.models.length, "model")}: {server.models
              .map((name) => models.get(name)?.title ?? name)
              .join(", ")}
          </p>
        </div>
        <RemoveButton
          compact
          name={server.name}
          testid="remove-server"
          work={() => remove(server.name)}
        >
          Its key is erased, and its models are no longer listed. A session that already uses it
          still sends words there if you resume it, branch it or ask a follow-up.
        </RemoveButton>
      </li>
    {/each}
  </ul>
{/if}
<section class="stack" aria-labelledby="add-server">
  <h2 id="add-server" class="label">
    Add a server
    {#if servers.value?.length === 0}<span class="hint">
        you have none, so every seat runs here
      </span>{/if}
  </h2>
  <Field
    label="Address"
    testid="server-url"
    placeholder="http://localhost:8080"
    spellcheck="false"
    bind:value={url}
    onkeydown={addOnEnter}
  />
  <Field
    label="Key"
    hint="Only if it asks for one. It never reaches a session, a log or an export."
    type="password"
    testid="server-key"
    autocomplete="off"
    bind:value={key}
    onkeydown={addOnEnter}
  />
  <ErrorNote message={adding.error} />
  <div class="cluster end">
    <Button look="primary" action={adding} work={add} testid="add-server">
      {adding.busy ? "Asking for its models…" : "Add the server"}
    </Button>
  </div>
</section>

<style>
  .server {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: start;
    gap: 1rem;
  }
</style>
