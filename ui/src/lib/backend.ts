// The only module that knows the platform. Every command rejects with a `Failure`.
import { Channel, invoke } from "@tauri-apps/api/core";
import type * as api from "./types";

export const backend = {
  subscribe: (listener: (event: api.Event) => void) =>
    invoke<void>("subscribe", { channel: new Channel<api.Event>(listener) }),

  /** While there are any such words, closing the window asks first. */
  setUnsent: (any: boolean) => invoke<void>("set_unsent", { any }),

  computer: () => invoke<api.Computer>("computer"),
  preferences: () => invoke<api.Preferences>("preferences"),
  setPreferences: (preferences: api.Preferences) =>
    invoke<void>("set_preferences", { preferences }),
  /** Makes a new folder in `parent`, and gives its path. */
  backUp: (parent: string) => invoke<string>("back_up", { parent }),
  /** Gives the folder that keeps what was replaced, or null if nothing was. */
  restore: (folder: string) => invoke<string | null>("restore", { folder }),
  copy: (text: string) => invoke<void>("copy", { text }),
  /** In the user's browser. Only http and https addresses are opened. */
  openLink: (url: string) => invoke<void>("open_link", { url }),

  /** The catalogue's, the added and found ones, and the servers'. A model is named by its `name`. */
  models: () => invoke<api.ModelView[]>("models"),
  /** Takes a catalogue name, owner/repo/file.gguf or owner/repo, and gives the model's name. */
  getModel: (name: string) => invoke<string>("get_model", { name }),
  /** Pauses it: `getModel` goes on from there. */
  stopDownload: (name: string) => invoke<void>("stop_download", { name }),
  /** Also discards a paused download. A found model is never deleted. */
  removeModel: (name: string) => invoke<void>("remove_model", { name }),
  /** The path of a checked GGUF file, which is listed from then on, or null if the user cancelled. */
  chooseModelFile: () => invoke<string | null>("choose_model_file"),
  /** Gives the names that the model is then listed by, or null if the user cancelled. */
  chooseTemplate: (model: string) => invoke<string[] | null>("choose_template", { model }),
  /** Installs a pack, or lists a folder's or a file's models in place. Gives their names. */
  addModels: (path: string) => invoke<string[]>("add_models", { path }),
  /** The folders and files that the user has added. */
  modelFolders: () => invoke<string[]>("model_folders"),
  forgetModelFolder: (path: string) => invoke<void>("forget_model_folder", { path }),
  /** Writes the model and the helper models into `folder`. */
  packModel: (name: string, folder: string) => invoke<void>("pack_model", { name, folder }),
  /** Quick: it neither fetches nor loads the model. */
  kindTimes: (model: string) => invoke<[api.Kind, number][] | null>("kind_times", { model }),
  servers: () => invoke<api.ServerView[]>("servers"),
  /** Asks the server for its models. */
  addServer: (url: string, key: string | null) =>
    invoke<api.ServerView>("add_server", { url, key }),
  removeServer: (name: string) => invoke<void>("remove_server", { name }),
  /** Can take a minute. */
  missingHelpers: () => invoke<api.HelperView[]>("missing_helpers"),
  checkModel: (model: string) => invoke<api.ModelCheck>("check_model", { model }),

  formats: () => invoke<api.FormatView[]>("formats"),
  intake: (question: string, about: string) => invoke<api.Intake>("intake", { question, about }),
  /** The folder's path, or null if the user cancelled. */
  chooseFolder: () => invoke<string | null>("choose_folder"),
  /** The file's text, or null if the user cancelled. */
  chooseDocument: () => invoke<api.DocumentView | null>("choose_document"),
  /** Empty if the user cancelled. */
  chooseFiles: () => invoke<string[]>("choose_files"),
  /** The text as the seats read it. */
  document: (path: string) => invoke<api.DocumentView>("document", { path }),

  /** Reads the files, and times a model that has not been timed. */
  previewDebate: (request: api.DebateRequest) => invoke<api.Preview>("preview_debate", { request }),
  createDebate: (request: api.DebateRequest) =>
    invoke<api.SessionView>("create_debate", { request }),
  roles: () => invoke<api.PersonaView[]>("roles"),
  defaultConfig: () => invoke<api.ConfigDraft>("default_config"),
  /** The path of the user's default config, if they have saved one. */
  ownConfig: () => invoke<string | null>("own_config"),
  /** Moves it aside. */
  dropOwnConfig: () => invoke<void>("drop_own_config"),
  /** Into a workspace, or as the user's default when `folder` is null. Gives the file's path. */
  saveConfig: (folder: string | null, draft: api.ConfigDraft) =>
    invoke<string>("save_config", { folder, draft }),

  previewReview: (request: api.ReviewRequest) => invoke<api.Preview>("preview_review", { request }),
  createReview: (request: api.ReviewRequest) =>
    invoke<api.SessionView>("create_review", { request }),
  work: (id: string) => invoke<api.WorkFile[]>("work", { id }),

  casts: () => invoke<api.CastView[]>("casts"),
  castFiles: (id: string) => invoke<api.CastFile[]>("cast_files", { id }),
  castForm: (files: api.CastFile[]) => invoke<api.CastForm>("cast_form", { files }),
  /** `files` with the form's changes. */
  castFrom: (form: api.CastForm, files: api.CastFile[]) =>
    invoke<api.CastFile[]>("cast_from", { form, files }),
  /** Adds a cast under a free id when `id` is null. */
  saveCast: (id: string | null, files: api.CastFile[]) =>
    invoke<api.CastView>("save_cast", { id, files }),
  removeCast: (id: string) => invoke<void>("remove_cast", { id }),
  /** Without a path it asks for one, and gives null if the user cancelled. */
  importCast: (path?: string) => invoke<api.CastView | null>("import_cast", { path }),

  /** Quick: it neither fetches nor loads a model. */
  previewSession: (request: api.SessionRequest) =>
    invoke<api.Preview>("preview_session", { request }),
  createSession: (request: api.SessionRequest) =>
    invoke<api.SessionView>("create_session", { request }),
  /** Starts or resumes, after those that are queued. Resolves once it is complete or waits. */
  runSession: (id: string) => invoke<api.SessionSummary>("run_session", { id }),
  /** An answer if the session waits. Otherwise it is taken between the next two turns or phases. */
  tellSession: (id: string, word: api.Word) => invoke<void>("tell_session", { id, word }),
  /** For a session that is not running. */
  changeSession: (id: string, changes: api.Changes) =>
    invoke<void>("change_session", { id, changes }),
  /** The note on where to find help, if the words alone call for it. */
  careNote: (kind: api.Kind, text: string) => invoke<string | null>("care_note", { kind, text }),
  /** For a complete session. `runSession` then has the seat answer. */
  followUp: (id: string, seat: string, text: string) =>
    invoke<void>("follow_up", { id, seat, text }),
  /** The sessions that have a day on which to come back to them, the earliest first. */
  revisits: () => invoke<api.SessionSummary[]>("revisits"),
  revisitOn: (id: string, day: string | null) =>
    invoke<api.SessionSummary>("revisit_on", { id, day }),
  keepOutcome: (id: string, chose: string, went: string) =>
    invoke<void>("keep_outcome", { id, chose, went }),
  /** `runSession` then has every seat reflect on the last outcome. */
  reflect: (id: string) => invoke<void>("reflect", { id }),
  /** Gives the new session, ready to run. */
  branchSession: (id: string, request: api.BranchRequest) =>
    invoke<api.SessionView>("branch_session", { id, request }),
  /** Gives a new session with its setup, ready to run from the start. */
  rerunSession: (id: string) => invoke<api.SessionView>("rerun_session", { id }),
  renameSession: (id: string, title: string) =>
    invoke<api.SessionSummary>("rename_session", { id, title }),
  /** Its branches, and theirs. */
  branches: (id: string) => invoke<api.SessionSummary[]>("branches", { id }),
  deleteSession: (id: string, branches: boolean) =>
    invoke<void>("delete_session", { id, branches }),
  /** For a session that is not running. Gives the folder that is kept current from then on. */
  keepFolderIn: (id: string, place: string) => invoke<string>("keep_folder_in", { id, place }),
  /** Pauses it, or takes it out of the queue. */
  stopSession: (id: string) => invoke<void>("stop_session", { id }),
  library: (query: api.LibraryQuery) => invoke<api.LibraryPage>("library", { query }),
  session: (id: string) => invoke<api.SessionView>("session", { id }),
  summary: (id: string) => invoke<api.SessionSummary>("summary", { id }),
  /** The saved path, or null if the user cancelled. */
  exportFile: (id: string, form: "markdown" | "html" | "json", brief: boolean) =>
    invoke<string | null>("export_file", { id, form, brief }),
  /** The saved path, or null if the user cancelled. */
  exportFolder: (id: string) => invoke<string | null>("export_folder", { id }),
  /** As Markdown, for copying. */
  resultText: (id: string) => invoke<string>("result_text", { id }),

  personas: () => invoke<api.PersonaView[]>("personas"),
  personaSource: (id: string) => invoke<string>("persona_source", { id }),
  personaTemplate: () => invoke<string>("persona_template"),
  personaForm: (source: string) => invoke<api.PersonaForm>("persona_form", { source }),
  /** `source` with the form's changes. */
  personaFrom: (form: api.PersonaForm, source: string) =>
    invoke<string>("persona_from", { form, source }),
  /** A PNG file. */
  personaPortrait: (id: string) => invoke<ArrayBuffer>("persona_portrait", { id }),
  /** Creates a persona when `id` is null. */
  savePersona: (id: string | null, source: string) =>
    invoke<api.PersonaView>("save_persona", { id, source }),
  copyPersona: (id: string) => invoke<api.PersonaView>("copy_persona", { id }),
  /** Also erases its notes on the user, and its shelf. */
  removePersona: (id: string) => invoke<void>("remove_persona", { id }),
  /** Without a path it asks for one, and gives null if the user cancelled. */
  importPersona: (path?: string) => invoke<api.PersonaView | null>("import_persona", { path }),
  /** The text of a persona file, not yet saved. */
  draftPersona: (name: string, description: string, model: string) =>
    invoke<string>("draft_persona", { name, description, model }),
  /** The voice's answer. Nothing is stored. */
  sample: (sampled: api.Sampled, question: string, model: string) =>
    invoke<string>("sample", { sampled, question, model }),
  /** Stops a draft or a sample. */
  stopAside: () => invoke<void>("stop_aside"),

  shelf: (persona: string) => invoke<api.ShelfText[]>("shelf", { persona }),
  /** Without a path it asks for one, and gives null if the user cancelled. */
  addToShelf: (persona: string, path?: string) =>
    invoke<api.Shelving | null>("add_to_shelf", { persona, path }),
  removeFromShelf: (persona: string, title: string) =>
    invoke<void>("remove_from_shelf", { persona, title }),
  excerpt: (citation: api.CitationView) => invoke<api.Excerpt>("excerpt", { citation }),

  notes: (persona: string) => invoke<api.NoteView[]>("notes", { persona }),
  editNote: (id: number, text: string) => invoke<void>("edit_note", { id, text }),
  eraseNote: (id: number) => invoke<void>("erase_note", { id }),
};

export type Backend = typeof backend;
