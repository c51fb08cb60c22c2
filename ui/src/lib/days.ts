// Days are YYYY-MM-DD, on the user's own calendar.
import { formatDate } from "./format";

export function dayIn(days: number, now = new Date()): string {
  const day = Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() + days);
  return new Date(day).toISOString().slice(0, 10);
}

/** A day alone would be read as midnight in Greenwich, which is the day before in America. */
export function nameOfDay(day: string): string {
  return formatDate(`${day}T12:00`);
}
