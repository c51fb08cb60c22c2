<script lang="ts">
  import { MediaQuery } from "svelte/reactivity";
  import {
    composer,
    firstRun,
    navigation,
    refresh,
    sessions,
    settings,
    unsavedNotes,
  } from "./lib/app";
  import { applyAppearance } from "./lib/appearance";
  import { backend } from "./lib/backend";
  import CastScreen from "./screens/casts/CastScreen.svelte";
  import CastsScreen from "./screens/casts/CastsScreen.svelte";
  import LibraryScreen from "./screens/library/LibraryScreen.svelte";
  import ModelsScreen from "./screens/models/ModelsScreen.svelte";
  import NewScreen from "./screens/new/NewScreen.svelte";
  import WelcomeScreen from "./screens/new/WelcomeScreen.svelte";
  import NewPersonaScreen from "./screens/personas/NewPersonaScreen.svelte";
  import PersonaScreen from "./screens/personas/PersonaScreen.svelte";
  import PersonasScreen from "./screens/personas/PersonasScreen.svelte";
  import SessionNotices from "./screens/session/SessionNotices.svelte";
  import SettingsScreen from "./screens/settings/SettingsScreen.svelte";
  import NoticeList from "./shell/NoticeList.svelte";
  import OpenSession from "./shell/OpenSession.svelte";
  import Shortcuts from "./shell/Shortcuts.svelte";
  import Sidebar from "./shell/Sidebar.svelte";

  const route = $derived(navigation.route);
  const dark = new MediaQuery("prefers-color-scheme: dark");
  const wide = new MediaQuery("min-width: 1400px");
  $effect.pre(() => applyAppearance(settings.value, dark.current, wide.current));

  const hasUnsent = $derived(composer.hasUnsent || sessions.hasUnsent || unsavedNotes.size > 0);
  $effect(() => void backend.setUnsent(hasUnsent));
</script>

<svelte:window onfocus={refresh} />

<div class="window">
  <Sidebar />
  <main>
    <NoticeList />
    <SessionNotices />
    {#if route.screen === "new"}
      {#if firstRun.state === "on"}
        <WelcomeScreen />
      {:else if firstRun.state === "over"}
        <NewScreen />
      {:else}
        <p class="hint" role="status">Looking for models on this computer…</p>
      {/if}
    {:else if route.screen === "library"}
      <LibraryScreen />
    {:else if route.screen === "models"}
      <ModelsScreen />
    {:else if route.screen === "settings"}
      <SettingsScreen />
    {:else if route.screen === "personas"}
      <PersonasScreen />
    {:else if route.screen === "new-persona"}
      <NewPersonaScreen />
    {:else if route.screen === "persona"}
      {#key route.id}<PersonaScreen id={route.id} />{/key}
    {:else if route.screen === "casts"}
      <CastsScreen />
    {:else if route.screen === "cast"}
      {#key route.id}<CastScreen id={route.id} />{/key}
    {:else}
      {#key route.id}<OpenSession id={route.id} />{/key}
    {/if}
  </main>
</div>
<Shortcuts />

<style>
  .window {
    position: fixed;
    inset: 0;
    display: grid;
    grid-template: minmax(0, 1fr) / auto minmax(0, 1fr);
  }
  main {
    display: flex;
    flex-direction: column;
  }
  p {
    margin: auto;
  }
</style>
