<script lang="ts">
  import { commands, navigation, refresh, sessions } from "./lib/app";
  import CastScreen from "./screens/casts/CastScreen.svelte";
  import CastsScreen from "./screens/casts/CastsScreen.svelte";
  import ModelsScreen from "./screens/models/ModelsScreen.svelte";
  import NewScreen from "./screens/new/NewScreen.svelte";
  import NewPersonaScreen from "./screens/personas/NewPersonaScreen.svelte";
  import PersonaScreen from "./screens/personas/PersonaScreen.svelte";
  import PersonasScreen from "./screens/personas/PersonasScreen.svelte";
  import SessionNotices from "./screens/session/SessionNotices.svelte";
  import SessionScreen from "./screens/session/SessionScreen.svelte";
  import NoticeList from "./shell/NoticeList.svelte";
  import Sidebar from "./shell/Sidebar.svelte";

  const route = $derived(navigation.route);
</script>

<svelte:window
  onfocus={refresh}
  onkeydown={(event) => commands.press(event) && event.preventDefault()}
/>

<div class="window">
  <Sidebar />
  <main>
    <NoticeList />
    <SessionNotices />
    {#if route.screen === "new"}
      <NewScreen />
    {:else if route.screen === "models"}
      <ModelsScreen />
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
      {const session = $derived(sessions.get(route.id))}
      {#key session}
        {#if session}<SessionScreen {session} />{/if}
      {/key}
    {/if}
  </main>
</div>

<style>
  .window {
    position: fixed;
    inset: 0;
    display: grid;
    grid-template: minmax(0, 1fr) / clamp(13.5rem, 19vw, 17rem) minmax(0, 1fr);
  }
  main {
    display: flex;
    flex-direction: column;
  }
</style>
