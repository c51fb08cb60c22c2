<script lang="ts">
  import Keyboard from "@lucide/svelte/icons/keyboard";
  import Minus from "@lucide/svelte/icons/minus";
  import Plus from "@lucide/svelte/icons/plus";
  import Button from "../../components/Button.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import ModelSelect from "../../components/ModelSelect.svelte";
  import Page from "../../components/Page.svelte";
  import { commands, models, setDefaultModel, settings } from "../../lib/app";
  import { capitalized } from "../../lib/format";
  import Backups from "./Backups.svelte";
  import ComputerSettings from "./ComputerSettings.svelte";
  import Setting from "./Setting.svelte";

  const THEMES = ["system", "light", "dark"] as const;
  const SWITCHES = [
    {
      name: "thinking",
      label: "Let models think first",
      hint: "For those on this computer that can. It is much slower, and no other seat sees the thoughts.",
    },
    {
      name: "notifications",
      label: "Notifications",
      hint: "When a session ends or needs your answer while you are elsewhere.",
    },
  ] as const;
</script>

<Page title="Settings">
  {#snippet actions()}
    <Button look="quiet" testid="show-shortcuts" onclick={() => commands.run("shortcuts")}>
      <Keyboard /> Keyboard shortcuts
    </Button>
  {/snippet}
  <ErrorNote message={settings.error} retry={settings.value ? undefined : () => settings.load()} />
  {#if settings.value}
    {const preferences = $derived(settings.value)}
    <section class="stack" aria-labelledby="appearance">
      <h2 id="appearance" class="eyebrow">Appearance</h2>
      <div class="rows">
        <Setting label="Theme">
          {#snippet control(field)}
            <div {...field} class="segments" role="group">
              {#each THEMES as theme (theme)}
                <button
                  type="button"
                  data-testid="theme-{theme}"
                  aria-pressed={preferences.theme === theme}
                  onclick={() => settings.change({ theme })}
                >
                  {capitalized(theme)}
                </button>
              {/each}
            </div>
          {/snippet}
        </Setting>
        <Setting label="Text size">
          {#snippet control(field)}
            <div {...field} class="segments" role="group">
              <button
                type="button"
                data-testid="zoom-out"
                aria-label="Smaller"
                onclick={() => settings.zoom(-1)}
              >
                <Minus />
              </button>
              <output data-testid="zoom">{preferences.zoom}%</output>
              <button
                type="button"
                data-testid="zoom-in"
                aria-label="Larger"
                onclick={() => settings.zoom(1)}
              >
                <Plus />
              </button>
            </div>
          {/snippet}
        </Setting>
      </div>
    </section>
    <section class="stack" aria-labelledby="sessions">
      <h2 id="sessions" class="eyebrow">Sessions</h2>
      <div class="rows">
        <Setting label="Default model" hint="For each seat that you give no other.">
          {#snippet control(field)}
            <ModelSelect
              {...field}
              data-testid="default-model"
              unpicked="The best installed"
              bind:value={
                () => (models.get(preferences.model)?.installed ? preferences.model : null),
                (model: string | null) => void setDefaultModel(model)
              }
            />
          {/snippet}
        </Setting>
        {#each SWITCHES as { name, label, hint } (name)}
          <Setting {label} {hint}>
            {#snippet control(field)}
              <input
                {...field}
                type="checkbox"
                role="switch"
                data-testid={name}
                bind:checked={
                  () => preferences[name], (on: boolean) => void settings.change({ [name]: on })
                }
              />
            {/snippet}
          </Setting>
        {/each}
      </div>
    </section>
    <ComputerSettings {preferences} />
  {/if}
  <Backups />
</Page>

<style>
  output {
    min-width: 3.25rem;
    font-variant-numeric: tabular-nums;
    text-align: center;
  }
</style>
