// State lives here and not in the screens, so that runs, downloads and the draft outlast them.
import { SvelteMap } from "svelte/reactivity";
import { backend } from "./backend";
import { messageOf } from "./failure";
import { Commands } from "./state/commands.svelte";
import { Composer } from "./state/composer.svelte";
import { CutShort } from "./state/cut-short.svelte";
import { Drops } from "./state/drops";
import { FirstRun } from "./state/first-run.svelte";
import { Library } from "./state/library.svelte";
import { Models } from "./state/models.svelte";
import { Navigation, PLACES } from "./state/navigation.svelte";
import { Notices } from "./state/notices.svelte";
import { PersonaDrafter } from "./state/persona-drafter.svelte";
import { Planner } from "./state/planner.svelte";
import { Portraits } from "./state/portraits.svelte";
import { Resource } from "./state/resource.svelte";
import { Sessions } from "./state/sessions.svelte";
import { Settings } from "./state/settings.svelte";
import { UnsavedFiles } from "./state/unsaved-files.svelte";
import type { Event } from "./types";

export const navigation = new Navigation();
export const commands = new Commands();
export const drops = new Drops();
export const settings = new Settings(backend);
export const firstRun = new FirstRun();
export const computer = new Resource(backend.computer);
export const library = new Library(backend);
export const notices = new Notices();
export const personas = new Resource(backend.personas);
export const portraits = new Portraits(backend);
export const formats = new Resource(backend.formats);
export const casts = new Resource(backend.casts);
export const models = new Models(backend);
export const sessions = new Sessions(backend);
export const cutShort = new CutShort(() => localStorage);
export const composer = new Composer(backend);
export const designPlanner = new Planner(backend.previewDebate, backend.createDebate);
export const reviewPlanner = new Planner(backend.previewReview, backend.createReview);
export const unsavedFiles = new UnsavedFiles(() => localStorage, "unsaved-persona-files");
export const unsavedCasts = new UnsavedFiles(() => localStorage, "unsaved-casts");
/** By a note's id. They are not stored, since an erased note has to leave no copy. */
export const unsavedNotes = new SvelteMap<number, string>();
export const drafter = new PersonaDrafter(backend, unsavedFiles);

export async function loadPersonas(): Promise<void> {
  await personas.load();
  if (!personas.value) return;
  composer.unseatMissing(personas.value);
  portraits.follow(personas.value);
}

/** For one just made, which the list does not hold yet. */
export async function showPersona(id: string): Promise<void> {
  await loadPersonas();
  navigation.go({ screen: "persona", id });
}

export async function showCast(id: string): Promise<void> {
  await casts.load();
  navigation.go({ screen: "cast", id });
}

export async function setDefaultModel(model: string | null): Promise<void> {
  await settings.change({ model });
  await models.catalogue.load();
}

const DROP_ELSEWHERE =
  "This screen takes no files. Drop documents on “Settle a design” or “Get a review”, and models, personas and casts on their own screens.";

function drop(paths: string[]): void {
  if (drops.give(paths)) notices.dismiss(DROP_ELSEWHERE);
  else notices.add(DROP_ELSEWHERE);
}

function loadLibrary(): Promise<void> | false {
  return navigation.route.screen === "library" && library.page.load();
}

function dispatch(event: Event): void {
  // The note also comes in the transcript, or with the refusal.
  if (event.type === "care") return;
  if (event.type === "notice") notices.add(event.text);
  else if (event.type === "fetching") {
    // A listed model's card has said the same.
    if (!models.get(event.model)?.fit) notices.add(event.text);
  } else if (event.type === "menu") commands.run(event.command);
  else if (event.type === "dropped") drop(event.paths);
  else if (event.type === "model_progress" && models.isDownloading(event.comes_with ?? event.model))
    models.report(event);
  else sessions.apply(event);
  if (event.type === "session_changed") void loadLibrary();
}

/** The command line works on the same data, and sends this window no events. */
export async function refresh(): Promise<void> {
  const { route } = navigation;
  await Promise.all([
    loadPersonas(),
    formats.load(),
    casts.load(),
    models.catalogue.load(),
    sessions.loadList().then(() => sessions.all.length > 0 && firstRun.decide(false)),
    loadLibrary(),
    route.screen === "session" && sessions.load(route.id),
  ]);
}

export async function restore(folder: string): Promise<void> {
  const replaced = await sessions.restore(folder);
  library.page.value = null;
  portraits.follow([]);
  await Promise.all([settings.load(), refresh()]);
  if (sessions.all.length > 0) firstRun.end();
  notices.add(
    `The backup is restored.${replaced === null ? "" : ` What it replaced is kept in ${replaced}`}`,
  );
}

for (const screen of PLACES) commands.on(screen, () => navigation.go({ screen }));
commands.on("zoom-in", () => settings.zoom(1));
commands.on("zoom-out", () => settings.zoom(-1));
commands.on("zoom-reset", () => settings.change({ zoom: 100 }));

export async function start(): Promise<void> {
  try {
    await backend.subscribe(dispatch);
  } catch (error) {
    notices.add(`Live updates are off. Restart Conclave to get them back. ${messageOf(error)}`);
  }
  if (settings.error) notices.add(settings.error);
  void computer.load();
  await refresh();
  // A model that was merely found on the disk has not been chosen yet.
  const chosen = settings.value?.model;
  firstRun.decide(!models.usable.some(({ name, origin }) => name === chosen || origin !== "found"));
}
