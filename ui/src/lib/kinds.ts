import Compass from "@lucide/svelte/icons/compass";
import DraftingCompass from "@lucide/svelte/icons/drafting-compass";
import FileSearch from "@lucide/svelte/icons/file-search";
import MessagesSquare from "@lucide/svelte/icons/messages-square";
import Scale from "@lucide/svelte/icons/scale";
import type { PanelKind } from "./panel";
import type { Kind } from "./types";

/** Each kind of session: its name, what the user wants of it, and what happens in it. */
export const KINDS: Record<Kind, { name: string; want: string; lead: string; icon: typeof Scale }> =
  {
    encounter: {
      name: "Encounter",
      want: "Think through a decision",
      lead: "Bring a question from your life, and let the thinkers argue it out.",
      icon: Compass,
    },
    motion: {
      name: "Motion",
      want: "Argue a motion",
      lead: "State any proposition, and hear the case for it and against it.",
      icon: Scale,
    },
    debate: {
      name: "Design debate",
      want: "Settle a design",
      lead: "Specialists propose, criticize and refine a design before a judge.",
      icon: DraftingCompass,
    },
    review: {
      name: "Review",
      want: "Get a review",
      lead: "Each reviewer reads your work alone. Then they argue over what they found.",
      icon: FileSearch,
    },
    dialogue: {
      name: "Dialogue",
      want: "Talk live",
      lead: "Take a seat at the table, with one thinker or as many as five.",
      icon: MessagesSquare,
    },
  };

/** The kinds that begin from a question. */
export type TalkKind = Exclude<Kind, PanelKind>;

/** How many seats each takes, and what its empty question field says. */
export const TALKS: Record<TalkKind, { least: number; most: number; ask: string }> = {
  encounter: { least: 2, most: 3, ask: "What are you trying to decide?" },
  dialogue: {
    least: 1,
    most: 5,
    ask: "What would you like to talk about? You can leave this empty.",
  },
  motion: { least: 2, most: 3, ask: "A proposition that one could be for or against" },
};
