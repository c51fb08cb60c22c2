// What the forms of personas and casts check, and do to themselves.
import type { CastForm, PersonaForm, VoiceForm } from "./types";

export const VOICES = { min: 2, max: 8 };

const blank = (text: string) => text.trim() === "";

/** Enough for a text to be read without scrolling. */
export function rowsFor(text: string, least = 1): number {
  const rows = text.split("\n").map(({ length }) => Math.max(1, Math.ceil(length / 62)));
  const all = rows.reduce((sum, count) => sum + count);
  return Math.min(16, Math.max(least, all));
}

function yearFault(year: string): string | undefined {
  return /^(-?\d{1,5})?$/.test(year.trim())
    ? undefined
    : "Give a year alone, such as 1930 or -470. Anything else goes under “Dates, as shown”.";
}

export function personaFaults({ name, born, died, parts }: PersonaForm) {
  return {
    name: blank(name) ? "Give the persona a name." : undefined,
    card: parts.every(({ text }) => blank(text)) ? "Say who the persona is." : undefined,
    born: yearFault(born),
    died: yearFault(died),
  };
}

export function voiceFaults({ voices }: CastForm, voice: VoiceForm) {
  const key = ({ name }: VoiceForm) => name.trim().toLowerCase();
  const isTwin = voices.some((other) => other !== voice && key(other) === key(voice));
  const nameless = blank(voice.name) ? "Give each voice a name." : undefined;
  return {
    name: nameless ?? (isTwin ? `Two voices are called ${voice.name.trim()}.` : undefined),
    profile: voice.fields.every(({ text }) => blank(text))
      ? `Say who ${voice.name.trim() || "each voice"} is, or what it looks for.`
      : undefined,
  };
}

export const SAME_SIDES = "A tension needs two different sides.";

export function castFault(form: CastForm): string | undefined {
  const own = form.voices.flatMap((voice) => Object.values(voiceFaults(form, voice)));
  return own.find(Boolean) ?? (form.tensions.some(({ a, b }) => a === b) ? SAME_SIDES : undefined);
}

/** The fields of a voice's file, with what each is for. */
export const VOICE_FIELDS: Record<string, string> = {
  Identity: "Who it is, said to it: “You run…”",
  Background: "What it has seen",
  Expertise: "What it knows well",
  "Review lens": "What it looks for in a work",
  "Biases / blind spots": "What it tends to miss",
  Research: 'What it searches the sources for: "one phrase", "another"',
  Asks: "The questions that it puts to any work",
  Stance: "Its attitude",
};

export function newVoice(): VoiceForm {
  const fields = Object.keys(VOICE_FIELDS).map((label) => ({ label, text: "" }));
  return { file: null, name: "", role: "", adversary: false, fields };
}

/** Its tensions go with it. */
export function removeVoice(form: CastForm, place: number): void {
  const now = (side: number) => side - Number(side > place);
  form.voices.splice(place, 1);
  form.tensions = form.tensions
    .filter(({ a, b }) => a !== place && b !== place)
    .map(({ a, b, why }) => ({ a: a === null ? null : now(a), b: now(b), why }));
}
