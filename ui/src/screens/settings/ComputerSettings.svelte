<script lang="ts">
  import Button from "../../components/Button.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { computer, settings } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { formatMemory } from "../../lib/format";
  import { Action } from "../../lib/state/action.svelte";
  import type { Preferences } from "../../lib/types";
  import Setting from "./Setting.svelte";

  const { preferences }: { preferences: Preferences } = $props();

  const DEVICES = { cpu: "CPU", cuda: "NVIDIA GPU (CUDA)", metal: "Apple GPU (Metal)" };

  const numbering = new Action();
  const copying = new Action();
  let copied = $state(false);

  function setNumber(name: "threads" | "memory_mib", label: string, input: HTMLInputElement) {
    return numbering.run(async () => {
      if (!input.validity.valid) {
        throw new Error(
          `Set “${label}” to a whole number from ${input.min} to ${input.max}, or leave it empty.`,
        );
      }
      await settings.change({ [name]: input.value === "" ? null : input.valueAsNumber });
    });
  }

  async function copy(text: string) {
    await backend.copy(text);
    copied = true;
  }
</script>

{#snippet number(
  name: "threads" | "memory_mib",
  label: string,
  [min, max]: [number, number],
  hint: string,
)}
  <Setting {label} {hint}>
    {#snippet control(field)}
      <input
        {...field}
        type="number"
        data-testid={name}
        {min}
        {max}
        placeholder="Automatic"
        value={preferences[name]}
        onchange={(event) => setNumber(name, label, event.currentTarget)}
      />
    {/snippet}
  </Setting>
{/snippet}

<ErrorNote message={computer.error} retry={() => computer.load()} />
{#if computer.value}
  {const { description, notice, devices, threads, memory_bytes, data_folder } = $derived(
    computer.value,
  )}
  <section class="stack" aria-labelledby="computer">
    <header class="cluster spread">
      <h2 id="computer" class="eyebrow">This computer</h2>
      <p class="hint">These apply from the next start.</p>
    </header>
    <div class="rows">
      <Setting label="Device" hint="In use: {description}. {notice ?? ''}">
        {#snippet control(field)}
          <select
            {...field}
            data-testid="device"
            bind:value={
              () => preferences.device,
              (device: Preferences["device"]) => void settings.change({ device })
            }
          >
            <option value={null}>Automatic</option>
            {#each devices as device (device)}<option value={device}>
                {DEVICES[device]}
              </option>{/each}
          </select>
        {/snippet}
      </Setting>
      {@render number(
        "threads",
        "Threads",
        [1, 512],
        `In use: ${threads}. Fewer leave more of the processor to other programs.`,
      )}
      {@render number(
        "memory_mib",
        "Memory, in MiB",
        [256, Math.ceil(memory_bytes / 2 ** 20)],
        `The most that Conclave may use, of this computer’s ${formatMemory(memory_bytes)}.`,
      )}
    </div>
    <ErrorNote message={numbering.error} />
  </section>
  <section class="stack" aria-labelledby="data">
    <h2 id="data" class="eyebrow">Your data</h2>
    <div class="rows">
      <Setting label="Data folder" hint={data_folder}>
        {#snippet control({ "aria-describedby": hint })}
          <Button
            action={copying}
            work={() => copy(data_folder)}
            testid="copy-data-folder"
            aria-describedby={hint}
          >
            {copied ? "Copied" : "Copy the path"}
          </Button>
        {/snippet}
      </Setting>
    </div>
    <ErrorNote message={copying.error} />
    <p class="hint">Sessions, personas and models are all kept there.</p>
  </section>
{/if}

<style>
  input {
    width: 8.5rem;
  }
</style>
