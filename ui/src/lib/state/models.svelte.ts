import { SvelteMap } from "svelte/reactivity";
import type { Backend } from "../backend";
import { forEvery, failureOf, messageOf, wasStopped } from "../failure";
import { counted, modelLabel } from "../format";
import type { Event, Failure, ModelCheck, ModelView } from "../types";
import { Resource } from "./resource.svelte";

export type Progress = Extract<Event, { type: "model_progress" }>;

export interface Download {
  state: "active" | "paused" | "failed";
  progress?: Progress;
  error?: Failure;
}

export type Check =
  { state: "active" } | { state: "done"; result: ModelCheck } | { state: "failed"; error: string };

export class Models {
  /** Every model that Conclave knows of, installed or not. */
  readonly catalogue: Resource<ModelView[]>;
  /** Those begun in this window, by the name that was asked for. */
  readonly downloads = new SvelteMap<string, Download>();
  /** Of each model as a judge. */
  readonly checks = new SvelteMap<string, Check>();
  readonly #backend: Backend;
  readonly #fetching = new SvelteMap<string, Promise<void>>();

  constructor(backend: Backend) {
    this.#backend = backend;
    this.catalogue = new Resource(backend.models);
  }

  get all(): ModelView[] {
    return this.catalogue.value ?? [];
  }

  /** What a seat can use now, the default model first. */
  get usable(): ModelView[] {
    return this.all
      .filter(({ installed, problem }) => installed && problem === null)
      .sort((a, b) => Number(b.default) - Number(a.default));
  }

  get choices(): { model: string; label: string; server: boolean }[] {
    return this.usable.map(({ name, title, origin, place }) => {
      const server = origin === "server";
      const where = place ? ` · ${origin === "found" ? modelLabel(place) : place}` : "";
      const label = `${title}${where}${server ? " (leaves this computer)" : ""}`;
      return { model: name, label, server };
    });
  }

  /** The model of a seat for which the user has picked none. A server's is never assumed. */
  get usual(): string | undefined {
    return this.usable.find((model) => model.default || model.origin !== "server")?.name;
  }

  get recommended(): ModelView | undefined {
    return this.all.find(({ recommended }) => recommended);
  }

  get(name: string | null | undefined): ModelView | undefined {
    return this.all.find((model) => model.name === name);
  }

  isDownloading(name: string): boolean {
    return this.downloads.get(name)?.state === "active";
  }

  /** Also one that was paused before the window opened. */
  downloadOf(name: string): Download | undefined {
    const known = this.downloads.get(name);
    const model = this.get(name);
    if (known || !model || model.installed || model.partial_bytes === 0) return known;
    const progress: Progress = {
      type: "model_progress",
      model: name,
      stage: "downloading",
      done: model.partial_bytes,
      total: model.download_bytes,
      bytes_per_second: null,
      seconds_left: null,
    };
    return { state: "paused", progress };
  }

  report(progress: Progress): void {
    this.#update(progress.comes_with ?? progress.model, { progress });
  }

  /** Resolves when it ends, however it does: `downloads` keeps a pause or a failure. */
  download(name: string): Promise<void> {
    const fetching =
      this.#fetching.get(name) ?? this.#fetch(name).finally(() => this.#fetching.delete(name));
    this.#fetching.set(name, fetching);
    return fetching;
  }

  /** Waits for a download that is under way, and never starts one unasked. */
  async ready(name: string): Promise<void> {
    await this.#fetching.get(name);
    const model = this.get(name);
    if (model && !model.installed) {
      throw new Error(`${model.title} is not downloaded yet. Download it, or pick another model.`);
    }
  }

  async pause(name: string): Promise<void> {
    try {
      await this.#backend.stopDownload(name);
    } catch (error) {
      this.#update(name, { error: failureOf(error) });
    }
  }

  /** Also discards what there is of a download. */
  async remove(name: string): Promise<void> {
    await this.#backend.removeModel(name);
    await this.catalogue.load();
    this.downloads.delete(name);
    this.checks.delete(name);
  }

  /** Takes files, folders and packs. Gives their models' names, and throws if any cannot be used. */
  async add(paths: string[]): Promise<string[]> {
    const names: string[] = [];
    const add = async (path: string) => names.push(...(await this.#backend.addModels(path)));
    await forEvery(paths, add).finally(() => this.catalogue.load());
    const problems = names.flatMap((name) => this.get(name)?.problem ?? []);
    if (problems.length === 0) return names;
    const added = `Added ${counted(names.length - problems.length, "model")}.`;
    throw new Error([`${added} ${problems.length} cannot be used:`, ...problems].join("\n"));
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
    return path === null ? null : ((await this.add([path]))[0] ?? path);
  }

  async #fetch(name: string): Promise<void> {
    this.#update(name, { state: "active", error: undefined });
    try {
      await this.#backend.getModel(name);
      await this.catalogue.load();
      this.downloads.delete(name);
    } catch (error) {
      this.#update(
        name,
        wasStopped(error) ? { state: "paused" } : { state: "failed", error: failureOf(error) },
      );
    }
  }

  #update(name: string, change: Partial<Download>): void {
    this.downloads.set(name, { state: "active", ...this.downloadOf(name), ...change });
  }
}
