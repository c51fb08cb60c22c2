<script lang="ts">
  import { navigation, refresh, sessions } from "./lib/app";
  import ModelsScreen from "./screens/models/ModelsScreen.svelte";
  import NewScreen from "./screens/new/NewScreen.svelte";
  import SessionScreen from "./screens/session/SessionScreen.svelte";
  import NoticeList from "./shell/NoticeList.svelte";
  import Sidebar from "./shell/Sidebar.svelte";

  const route = $derived(navigation.route);
</script>

<svelte:window onfocus={refresh} />

<div class="window">
  <Sidebar />
  <main>
    <NoticeList />
    {#if route.screen === "new"}
      <NewScreen />
    {:else if route.screen === "models"}
      <ModelsScreen />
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
