// The only module that knows the platform. Every command rejects with a `Failure`.
import { Channel, invoke } from "@tauri-apps/api/core";
import type {
  Event,
  ModelView,
  PersonaView,
  SessionRequest,
  SessionSummary,
  SessionView,
} from "./types";

export const backend = {
  subscribe: (listener: (event: Event) => void) =>
    invoke<void>("subscribe", { channel: new Channel<Event>(listener) }),
  personas: () => invoke<PersonaView[]>("personas"),
  models: () => invoke<ModelView[]>("models"),
  /** Resolves once the model is installed. */
  getModel: (name: string) => invoke<void>("get_model", { name }),
  stopDownload: (name: string) => invoke<void>("stop_download", { name }),
  /** The path of a checked GGUF file, or null if the user cancelled. */
  chooseModelFile: () => invoke<string | null>("choose_model_file"),
  createSession: (request: SessionRequest) => invoke<SessionView>("create_session", { request }),
  /** Starts or resumes, and resolves once the session is complete. */
  runSession: (id: string) => invoke<SessionSummary>("run_session", { id }),
  stopSession: (id: string) => invoke<void>("stop_session", { id }),
  sessions: () => invoke<SessionSummary[]>("sessions"),
  session: (id: string) => invoke<SessionView>("session", { id }),
  /** The saved path, or null if the user cancelled. */
  exportMarkdown: (id: string) => invoke<string | null>("export_markdown", { id }),
};

export type Backend = typeof backend;
