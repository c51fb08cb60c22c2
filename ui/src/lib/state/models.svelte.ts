import { SvelteMap } from "svelte/reactivity";
import type { Backend } from "../backend";
import { messageOf, wasStopped } from "../failure";
import { modelLabel } from "../format";
import type { Event, ModelCheck, ModelView } from "../types";
import { Resource } from "./resource.svelte";

export type Progress = Extract<Event, { type: "model_progress" }>;

export interface Download {
  state: "active" | "paused" | "failed";
  progress?: Progress;
  error?: string;
}

export type Check =
  { state: "active" } | { state: "done"; result: ModelCheck } | { state: "failed"; error: string };

export class Models {
  readonly catalogue: Resource<ModelView[]>;
  readonly downloads = new SvelteMap<string, Download>();
  /** Of each model as a judge. */
  readonly checks = new SvelteMap<string, Check>();
  readonly #backend: Backend;
  #files = $state.raw<string[]>([]);

  constructor(backend: Backend) {
    this.#backend = backend;
    this.catalogue = new Resource(backend.models);
  }

  /** What a seat can use now, the default model first. */
  get choices(): { model: string; label: string }[] {
    const installed = (this.catalogue.value ?? [])
      .filter((model) => model.installed)
      .sort((a, b) => Number(b.default) - Number(a.default));
    return [
      ...installed.map(({ name, title }) => ({ model: name, label: title })),
      ...this.#files.map((path) => ({ model: path, label: modelLabel(path) })),
    ];
  }

  /** The model of a seat for which the user has picked none. */
  get usual(): string | undefined {
    return this.choices[0]?.model;
  }

  isDownloading(name: string): boolean {
    return this.downloads.get(name)?.state === "active";
  }

  report(progress: Progress): void {
    this.#update(progress.model, { progress });
  }

  async download(name: string): Promise<void> {
    if (this.isDownloading(name)) return;
    this.#update(name, { state: "active", error: undefined });
    try {
      await this.#backend.getModel(name);
      await this.catalogue.load();
      this.downloads.delete(name);
    } catch (error) {
      this.#update(
        name,
        wasStopped(error) ? { state: "paused" } : { state: "failed", error: messageOf(error) },
      );
    }
  }

  async pause(name: string): Promise<void> {
    try {
      await this.#backend.stopDownload(name);
    } catch (error) {
      this.#update(name, { error: messageOf(error) });
    }
  }

  async check(name: string): Promise<void> {
    if (this.checks.get(name)?.state === "active") return;
    this.checks.set(name, { state: "active" });
    try {
      this.checks.set(name, { state: "done", result: await this.#backend.checkModel(name) });
    } catch (error) {
      this.checks.set(name, { state: "failed", error: messageOf(error) });
    }
  }

  /** Asks for a GGUF file, which then is among the choices for every seat. */
  async chooseFile(): Promise<string | null> {
    const path = await this.#backend.chooseModelFile();
    if (path !== null && !this.#files.includes(path)) this.#files = [...this.#files, path];
    return path;
  }

  #update(name: string, change: Partial<Download>): void {
    this.downloads.set(name, { state: "active", ...this.downloads.get(name), ...change });
  }
}
