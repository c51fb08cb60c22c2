// The only module that knows the platform. Every command rejects with a `Failure`.
import { Channel, invoke } from "@tauri-apps/api/core";
import type {
  CastFile,
  CastView,
  CitationView,
  ConfigDraft,
  DebateRequest,
  Event,
  Excerpt,
  FormatView,
  Intake,
  ModelCheck,
  ModelView,
  NoteView,
  PersonaView,
  Preview,
  ReviewRequest,
  SessionRequest,
  SessionSummary,
  SessionView,
  ShelfText,
  Word,
  WorkFile,
} from "./types";

export const backend = {
  subscribe: (listener: (event: Event) => void) =>
    invoke<void>("subscribe", { channel: new Channel<Event>(listener) }),

  models: () => invoke<ModelView[]>("models"),
  /** Resolves once the model is installed. */
  getModel: (name: string) => invoke<void>("get_model", { name }),
  stopDownload: (name: string) => invoke<void>("stop_download", { name }),
  /** The path of a checked GGUF file, or null if the user cancelled. */
  chooseModelFile: () => invoke<string | null>("choose_model_file"),
  /** Can take a minute. */
  checkModel: (model: string) => invoke<ModelCheck>("check_model", { model }),

  formats: () => invoke<FormatView[]>("formats"),
  intake: (question: string, about: string) => invoke<Intake>("intake", { question, about }),
  /** The folder's path, or null if the user cancelled. */
  chooseFolder: () => invoke<string | null>("choose_folder"),
  /** The file's text, or null if the user cancelled. */
  chooseTextFile: () => invoke<string | null>("choose_text_file"),
  /** Empty if the user cancelled. */
  chooseFiles: () => invoke<string[]>("choose_files"),
  /** The text as the seats read it. */
  documentText: (path: string) => invoke<string>("document_text", { path }),

  /** Reads the files, and times a model that has not been timed. */
  previewDebate: (request: DebateRequest) => invoke<Preview>("preview_debate", { request }),
  createDebate: (request: DebateRequest) => invoke<SessionView>("create_debate", { request }),
  roles: () => invoke<PersonaView[]>("roles"),
  defaultConfig: () => invoke<ConfigDraft>("default_config"),
  /** Into a workspace, or as the user's default when `folder` is null. Gives the file's path. */
  saveConfig: (folder: string | null, draft: ConfigDraft) =>
    invoke<string>("save_config", { folder, draft }),

  previewReview: (request: ReviewRequest) => invoke<Preview>("preview_review", { request }),
  createReview: (request: ReviewRequest) => invoke<SessionView>("create_review", { request }),
  work: (id: string) => invoke<WorkFile[]>("work", { id }),

  casts: () => invoke<CastView[]>("casts"),
  castFiles: (id: string) => invoke<CastFile[]>("cast_files", { id }),
  /** Adds a cast under a free id when `id` is null. */
  saveCast: (id: string | null, files: CastFile[]) => invoke<CastView>("save_cast", { id, files }),
  removeCast: (id: string) => invoke<void>("remove_cast", { id }),
  /** Null if the user cancelled. */
  importCast: () => invoke<CastView | null>("import_cast"),

  createSession: (request: SessionRequest) => invoke<SessionView>("create_session", { request }),
  /** Starts or resumes, and resolves once the session is complete or waits for the user. */
  runSession: (id: string) => invoke<SessionSummary>("run_session", { id }),
  /** Only queues the word. A run takes it before its next turn. */
  tellSession: (id: string, word: Word) => invoke<void>("tell_session", { id, word }),
  deleteSession: (id: string) => invoke<void>("delete_session", { id }),
  stopSession: (id: string) => invoke<void>("stop_session", { id }),
  sessions: () => invoke<SessionSummary[]>("sessions"),
  session: (id: string) => invoke<SessionView>("session", { id }),
  /** The saved path, or null if the user cancelled. */
  exportMarkdown: (id: string) => invoke<string | null>("export_markdown", { id }),
  /** The saved path, or null if the user cancelled. */
  exportFolder: (id: string) => invoke<string | null>("export_folder", { id }),

  personas: () => invoke<PersonaView[]>("personas"),
  personaSource: (id: string) => invoke<string>("persona_source", { id }),
  personaTemplate: () => invoke<string>("persona_template"),
  /** A PNG file. */
  personaPortrait: (id: string) => invoke<ArrayBuffer>("persona_portrait", { id }),
  /** Creates a persona when `id` is null. */
  savePersona: (id: string | null, source: string) =>
    invoke<PersonaView>("save_persona", { id, source }),
  copyPersona: (id: string) => invoke<PersonaView>("copy_persona", { id }),
  removePersona: (id: string) => invoke<void>("remove_persona", { id }),
  /** Null if the user cancelled. */
  importPersona: () => invoke<PersonaView | null>("import_persona"),
  /** The text of a persona file, not yet saved. */
  draftPersona: (name: string, description: string, model: string) =>
    invoke<string>("draft_persona", { name, description, model }),
  stopDraft: () => invoke<void>("stop_draft"),

  shelf: (persona: string) => invoke<ShelfText[]>("shelf", { persona }),
  /** Null if the user cancelled. */
  addToShelf: (persona: string) => invoke<ShelfText | null>("add_to_shelf", { persona }),
  removeFromShelf: (persona: string, title: string) =>
    invoke<void>("remove_from_shelf", { persona, title }),
  excerpt: (citation: CitationView) => invoke<Excerpt>("excerpt", { citation }),

  notes: (persona: string) => invoke<NoteView[]>("notes", { persona }),
  editNote: (id: number, text: string) => invoke<void>("edit_note", { id, text }),
  eraseNote: (id: number) => invoke<void>("erase_note", { id }),
};

export type Backend = typeof backend;
