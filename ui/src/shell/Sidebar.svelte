<script lang="ts">
  import {
    casts,
    drafter,
    models,
    navigation,
    personas,
    unsavedCasts,
    unsavedFiles,
  } from "../lib/app";
  import NavItem from "./NavItem.svelte";
  import SessionList from "./SessionList.svelte";

  const PERSONA_SCREENS = ["personas", "persona", "new-persona"];

  const screen = $derived(navigation.route.screen);
  const unsaved = $derived(
    unsavedFiles.has(null) || personas.value?.some(({ id }) => unsavedFiles.has(id)),
  );
  const unsavedCast = $derived(casts.value?.some(({ id }) => unsavedCasts.has(id)));
  const downloading = $derived(
    [...models.downloads.values()].some(({ state }) => state === "active"),
  );
</script>

<nav aria-label="Conclave">
  <p class="brand">Conclave</p>
  <div class="places">
    <NavItem testid="nav-new" current={screen === "new"} to={{ screen: "new" }}>
      New session
    </NavItem>
    <NavItem
      testid="nav-personas"
      current={PERSONA_SCREENS.includes(screen)}
      to={{ screen: "personas" }}
    >
      Personas
      {#if drafter.busy}<span class="hint">· drafting</span>{:else if unsaved}<span class="hint">
          · unsaved
        </span>{/if}
    </NavItem>
    <NavItem
      testid="nav-casts"
      current={screen === "casts" || screen === "cast"}
      to={{ screen: "casts" }}
    >
      Casts {#if unsavedCast}<span class="hint">· unsaved</span>{/if}
    </NavItem>
    <NavItem testid="nav-models" current={screen === "models"} to={{ screen: "models" }}>
      Models {#if downloading}<span class="hint">· downloading</span>{/if}
    </NavItem>
  </div>
  <SessionList />
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    border-right: 1px solid var(--rule);
    background: var(--shelf);
  }
  .brand {
    padding: 1rem 1.25rem 0.75rem;
    font: 600 1.25rem/1.3 var(--serif);
  }
  .places {
    display: grid;
    gap: 2px;
    padding-inline: 0.6rem;
    font-weight: 500;
  }
</style>
