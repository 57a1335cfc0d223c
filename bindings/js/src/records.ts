// The C API gives its records as terms. These are the same as objects.

import type { Diagnostic, Place } from "./errors.js";
import { toNumber, type Compound, type Term } from "./term.js";

/** A reason, and the reasons that lie behind it. */
export interface Explanation {
  readonly text: string;
  readonly place: Place | undefined;
  readonly reasons: readonly Explanation[];
}

/** One goal of an NPC, and how far it has got. */
export interface Queue {
  readonly goal: Term;
  readonly priority: number;
  /** The action under way. */
  readonly running: Term | undefined;
  /** The actions that are planned after it. */
  readonly plan: readonly Term[];
  /** The steps that follow those. */
  readonly steps: readonly Term[];
}

/** The cheapest plan, or the reason why there is none. */
export type Plan =
  | { readonly found: true; readonly actions: readonly Term[]; readonly cost: number }
  | { readonly found: false; readonly why: Explanation };

/** A host action that the game has yet to finish. */
export interface Ticket {
  readonly ticket: number;
  readonly npc: Term;
  readonly action: Term;
}

type Text = Extract<Term, { string: string }>;
type Where = [file: Text, line: number, column: number];

export function fields<T extends Term[]>(record: Term): T {
  return (record as Compound).args as T;
}

function toPlace(...[file, line, column]: Where): Place | undefined {
  return line === 0 ? undefined : { file: file.string, line, column };
}

export function toDiagnostic(record: Term): Diagnostic {
  const [severity, code, message, help, ...where] =
    fields<[Diagnostic["severity"], string, Text, Text, ...Where]>(record);
  const place = toPlace(...where);
  return { severity, code, message: message.string, help: help.string || undefined, place };
}

export function toExplanation(record: Term): Explanation {
  const [text, file, line, column, reasons] = fields<[Text, ...Where, Term[]]>(record);
  const place = toPlace(file, line, column);
  return { text: text.string, place, reasons: reasons.map(toExplanation) };
}

export function toQueue(record: Term): Queue {
  const [goal, priority, [running], plan, steps] =
    fields<[Term, Term, Term[], Term[], Term[]]>(record);
  return { goal, priority: toNumber(priority), running, plan, steps };
}

export function toTicket(record: Term): Ticket {
  const [ticket, npc, action] = fields<[number, Term, Term]>(record);
  return { ticket, npc, action };
}
