import type { ModelStage, Status } from "./types";

export const STATUS_NAMES: Record<Status, string> = {
  running: "Running",
  waiting: "Waiting for you",
  paused: "Paused",
  complete: "Complete",
  failed: "Failed",
};

export const STAGE_NAMES: Record<ModelStage, string> = {
  waiting: "Waiting for another download of this model",
  downloading: "Downloading",
  verifying: "Verifying",
  quantizing: "Quantizing",
  loading: "Loading",
};

export function formatBytes(bytes: number): string {
  const megabytes = Math.round(bytes / 1e6);
  return megabytes < 1000 ? `${megabytes} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
}

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

export function formatDate(timestamp: string): string {
  const date = new Date(timestamp);
  return Number.isNaN(date.getTime()) ? timestamp : DATE.format(date);
}

/** A catalogue name as it is, or a path cut to its file name. */
export function modelLabel(model: string): string {
  return model.split(/[\\/]/).at(-1) ?? model;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

export function capitalized(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** Whether a session will never run again. */
export function isOver(status: Status | undefined): boolean {
  return status === "complete" || status === "failed";
}
