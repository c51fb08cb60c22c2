import type { Event, ModelCheck, ModelStage, Requirement, Status, Verdict } from "./types";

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
  verifying: "Checking the file",
  quantizing: "Making it smaller",
  loading: "Loading",
  measuring: "Measuring its speed",
  checking: "Checking it as a judge",
};

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return counted(bytes, "byte");
  const kilobytes = Math.round(bytes / 1e3);
  if (kilobytes < 1000) return `${kilobytes} KB`;
  const megabytes = Math.round(bytes / 1e6);
  return megabytes < 1000 ? `${megabytes} MB` : `${(bytes / 1e9).toFixed(bytes < 1e10 ? 2 : 1)} GB`;
}

/** An estimate, rounded so that it claims no more than is known. */
export function formatEstimate(seconds: number): string {
  if (seconds < 60) return "under a minute";
  const step = seconds < 20 * 60 ? 1 : 5;
  const minutes = Math.round(seconds / 60 / step) * step;
  if (minutes < 90) return `about ${counted(minutes, "minute")}`;
  return `about ${counted(Math.round(minutes / 30) / 2, "hour")}`;
}

export function formatMemory(bytes: number): string {
  return bytes < 1e9 ? formatBytes(bytes) : `${(bytes / 1e9).toFixed(1)} GB`;
}

export function formatSpeed(tokensPerSecond: number, measured: boolean): string {
  const rounded = Number(tokensPerSecond.toPrecision(2));
  return `${measured ? "" : "~"}${counted(rounded, "token")}/s`;
}

/** Bytes, and while they flow their rate and the time left. Other stages count other things. */
export function describeTransfer(
  progress: Omit<Extract<Event, { type: "model_progress" }>, "type" | "model">,
  paused: boolean,
): string {
  const { stage, done, total, bytes_per_second: rate, seconds_left: left } = progress;
  if (stage !== "downloading") return `${Math.floor((100 * done) / total)}%`;
  return [
    `${formatBytes(done)} of ${formatBytes(total)}`,
    !paused && rate !== null && `${formatBytes(Math.round(rate))}/s`,
    !paused && left !== null && `${formatEstimate(left)} left`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** The only way to show a confidence, so that an earlier version's never lacks its label. */
export function formatConfidence({
  confidence,
  reliable,
}: Pick<Verdict, "confidence" | "reliable">): string {
  if (confidence === null) return "not known";
  return `${confidence.toFixed(2)}${reliable ? "" : " (unreliable)"}`;
}

export function describeCheck({ passed, reads_requirements, right, of }: ModelCheck): string {
  const score = `It got ${right} of ${counted(of, "test question")} right`;
  if (passed) return `Fit to judge. ${score}.`;
  return reads_requirements
    ? `Partly fit to judge. ${score}. It says whether requirements are met, and the checker compares the designs.`
    : `Not fit to judge. ${score}. It can still debate, and the checker judges in its place.`;
}

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

export function formatDate(timestamp: string): string {
  const date = new Date(timestamp);
  return Number.isNaN(date.getTime()) ? timestamp : DATE.format(date);
}

const DAY = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });

/** For a list: without the year, if it is this one. */
export function formatDay(timestamp: string, now = new Date()): string {
  const date = new Date(timestamp);
  return date.getFullYear() === now.getFullYear() ? DAY.format(date) : formatDate(timestamp);
}

/** The last part of a path. */
export function baseName(path: string): string {
  return /([^\\/]+)[\\/]*$/.exec(path)?.[1] ?? path;
}

/** Whether a file's text is for reading as prose, and not as code or data. */
export function isProse(name: string): boolean {
  return /\.(md|markdown|txt|rst|tex|m?html?|doc[xm]?|od[tp]|pptx|epub|eml|mbox|pdf)$/i.test(name);
}

/** A catalogue name as it is, a server's model without its address, or a path's file name. */
export function modelLabel(model: string): string {
  return /^(.+)@\w+:\/\//.exec(model)?.[1] ?? baseName(model);
}

/** In place of the names of formats that say nothing to a newcomer. */
const FORMAT_NAMES: Record<string, string> = {
  bohm: "shared inquiry",
  peripatetic: "walk and talk",
};

export function formatName(format: string): string {
  return FORMAT_NAMES[format] ?? format;
}

/** Tells one of the user's own personas or casts from a built-in one, and from its other copies. */
export function ownMark({ id, built_in }: { id: string; built_in: boolean }): string {
  return built_in ? "" : `yours, ${id}`;
}

export function marked(name: string, one: { id: string; built_in: boolean }): string {
  return one.built_in ? name : `${name} (${ownMark(one)})`;
}

export function ownFirst<T extends { built_in: boolean }>(all: T[]): T[] {
  return [...all].sort((a, b) => Number(a.built_in) - Number(b.built_in));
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

export function weightOf({ major, suggested }: Requirement): "suggested" | "major" | "minor" {
  return suggested ? "suggested" : major ? "major" : "minor";
}
