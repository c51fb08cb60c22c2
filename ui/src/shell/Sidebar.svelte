<script lang="ts">
  import Box from "@lucide/svelte/icons/box";
  import LibraryBig from "@lucide/svelte/icons/library-big";
  import PanelLeft from "@lucide/svelte/icons/panel-left";
  import Settings from "@lucide/svelte/icons/settings";
  import SquarePen from "@lucide/svelte/icons/square-pen";
  import UserRound from "@lucide/svelte/icons/user-round";
  import Users from "@lucide/svelte/icons/users";
  import { innerWidth } from "svelte/reactivity/window";
  import Button from "../components/Button.svelte";
  import {
    casts,
    commands,
    drafter,
    models,
    navigation,
    personas,
    settings,
    unsavedCasts,
    unsavedFiles,
  } from "../lib/app";
  import { placeOf, type Place } from "../lib/state/navigation.svelte";
  import NavItem from "./NavItem.svelte";
  import SessionList from "./SessionList.svelte";

  /** In a narrower window, at the usual zoom, the sidebar leaves the page too little room. */
  const LEAST_WIDTH = 780;

  const cramped = $derived(
    (innerWidth.current ?? Infinity) < (LEAST_WIDTH * (settings.value?.zoom ?? 100)) / 100,
  );
  let narrow = $derived(cramped);
  $effect(() => commands.on("sidebar", () => (narrow = !narrow)));

  const unsaved = $derived(
    unsavedFiles.has(null) || personas.value?.some(({ id }) => unsavedFiles.has(id)),
  );
  const unsavedCast = $derived(casts.value?.some(({ id }) => unsavedCasts.has(id)));
  const downloading = $derived(
    [...models.downloads.values()].some(({ state }) => state === "active"),
  );
</script>

{#snippet place(screen: Place, name: string, Icon: typeof Box, news?: string | false)}
  <NavItem
    testid="nav-{screen}"
    title={narrow ? name : undefined}
    current={placeOf(navigation.route) === screen}
    to={{ screen }}
  >
    <Icon />
    <span class={["name ends", { "visually-hidden": narrow }]}>
      {name}
      {#if news}<span class="news accent">{news}</span>{/if}
    </span>
  </NavItem>
{/snippet}

<nav class={{ narrow }} aria-label="Conclave">
  <div class="top beside">
    {#if !narrow}<p class="brand">Conclave</p>{/if}
    <Button
      icon={PanelLeft}
      testid="toggle-sidebar"
      aria-label="Sidebar"
      title={narrow ? "Show the sidebar" : "Hide the sidebar"}
      aria-expanded={!narrow}
      onclick={() => (narrow = !narrow)}
    />
  </div>
  <div class="places">
    {@render place("new", "New session", SquarePen)}
    {@render place("library", "Library", LibraryBig)}
  </div>
  {#if !narrow}<SessionList />{/if}
  <div class="places bottom">
    {@render place(
      "personas",
      "Personas",
      UserRound,
      drafter.busy ? "drafting" : unsaved && "unsaved",
    )}
    {@render place("casts", "Casts", Users, unsavedCast && "unsaved")}
    {@render place("models", "Models", Box, downloading && "downloading")}
    {@render place("settings", "Settings", Settings)}
  </div>
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    width: clamp(13.5rem, 19vw, 16rem);
    overflow-y: auto;
    border-right: 1px solid var(--rule);
    background: var(--shelf);
  }
  .narrow {
    width: auto;
  }
  .top {
    flex: none;
    justify-content: center;
    gap: 0;
    height: 3.25rem;
    padding-inline: 0.5rem;
  }
  .brand {
    flex: 1;
    padding-left: 0.65rem;
    font: 600 1.15rem/1.3 var(--serif);
    letter-spacing: -0.01em;
  }
  .places {
    display: grid;
    gap: 1px;
    padding-inline: 0.5rem;
    font-weight: 500;
  }
  .bottom {
    margin-top: auto;
    padding-block: 0.5rem;
    border-top: 1px solid var(--rule);
  }
  .name {
    flex: 1;
    gap: 0;
  }
  .news {
    font-size: 0.72rem;
  }
</style>
