// A debate's config, as the user makes it step by step.
import type { AgentDraft, ConfigDraft, PersonaView } from "./types";

export const STEPS = ["Agents", "Judge", "Convergence", "Clarifications"] as const;
export type Step = (typeof STEPS)[number];

const JUDGE_ID = "judge";
const AGENTS = { least: 2, most: 8 };
export const MOST_ROUNDS = 30;

/** A number is null while its field is empty. */
export interface ConfigForm extends Omit<ConfigDraft, "max_rounds" | "threshold"> {
  max_rounds: number | null;
  threshold: number | null;
}

/** For a form in which no step has a fault. */
export function toConfig(form: ConfigForm): ConfigDraft {
  return {
    agents: form.agents.map(({ id, name, role }) => ({ id: id.trim(), name: name.trim(), role })),
    judge_instructions: form.judge_instructions.trim(),
    max_rounds: form.max_rounds ?? 0,
    threshold: form.threshold ?? 0,
    criteria: form.criteria.trim(),
    clarifications: form.clarifications,
  };
}

/** In a role that nobody has yet, if there is one, and under a free id. */
export function nextAgent(agents: AgentDraft[], roles: PersonaView[]): AgentDraft {
  const role = roles.find(({ id }) => agents.every((agent) => agent.role !== id)) ?? roles[0];
  const stem = role?.id ?? "agent";
  let id = stem;
  for (let count = 2; agents.some((agent) => agent.id === id); count++) id = `${stem}-${count}`;
  return { id, name: role?.name ?? "", role: role?.id ?? "" };
}

function agentsFault(agents: AgentDraft[]): string | null {
  const taken = new Set([JUDGE_ID]);
  for (const [index, agent] of agents.entries()) {
    const id = agent.id.trim();
    if (agent.name.trim() === "") return `Give agent ${index + 1} a name.`;
    if (id === "") return `Give agent ${index + 1} an id.`;
    if (!/^[\w-]+$/.test(id)) return `The id “${id}” may hold only letters, digits, - and _.`;
    if (taken.has(id))
      return `The id “${id}” is taken. Each agent needs its own, as does the judge.`;
    taken.add(id);
  }
  if (agents.length < AGENTS.least) return "A debate needs at least two agents. Add another.";
  return agents.length > AGENTS.most
    ? `There is room for ${AGENTS.most} agents. Remove some.`
    : null;
}

/** What keeps the user from leaving `step`. */
export function faultIn(
  { agents, max_rounds: rounds, threshold }: ConfigForm,
  step: Step,
): string | null {
  if (step === "Agents") return agentsFault(agents);
  if (step !== "Convergence") return null;
  if (rounds === null || !Number.isSafeInteger(rounds) || rounds < 1 || rounds > MOST_ROUNDS) {
    return `Set the rounds to a whole number from 1 to ${MOST_ROUNDS}.`;
  }
  return threshold === null || threshold < 0 || threshold > 1
    ? "Set the confidence to a number from 0 to 1, such as 0.8."
    : null;
}
