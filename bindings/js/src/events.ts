import type { Pointer } from "./abi.js";
import type { Call } from "./call.js";
import { decode } from "./decode.js";
import type { Diagnostic } from "./errors.js";
import { fields, toDiagnostic } from "./records.js";
import type { Term } from "./term.js";

/** A line of narration, as data. */
export interface Line {
  /** The same in every language. */
  readonly id: string;
  readonly template: string;
  /** The value of each variable of the template. */
  readonly values: Readonly<Record<string, Term>>;
}

/** Something that happened in a world. Later versions may add kinds. */
export type WorldEvent = {
  readonly tick: number;
  /** Whose turn it was, if anyone's. */
  readonly npc: Term | undefined;
  /** Its track and branch, if its NPC does several things at once. */
  readonly strand: Term | undefined;
  /** The whole event, as the line that `npc run --events` writes. */
  readonly json: string;
} & Readonly<
  | { kind: "output"; text: string }
  | { kind: "error" | "note"; text: string; diagnostic: Diagnostic }
  | { kind: "action_started" | "action_done" | "action_cancelled"; subject: Term }
  | { kind: "goal_started" | "goal_done" | "goal_cancelled"; subject: Term }
  | { kind: "suspended" | "resumed"; subject: Term }
  | { kind: "action_failed" | "goal_failed"; subject: Term; text: string }
  | { kind: "narrated"; subject: Term; text: string; line: Line }
  | { kind: "spawned" | "despawned" | "halted" }
  | { kind: "planned" | "step" | "step_failed" | "facts_changed" | "ignored" }
>;

/** The names of `NpcEventKind`. Other kinds are named only in their JSON. */
const KINDS: readonly (WorldEvent["kind"] | undefined)[] = [
  undefined,
  "output",
  "error",
  "halted",
  "action_started",
  "action_done",
  "action_failed",
  "action_cancelled",
  "goal_started",
  "goal_done",
  "goal_failed",
  "goal_cancelled",
  "suspended",
  "resumed",
  "spawned",
  "despawned",
  "narrated",
  "note",
];

export function takeEvents(io: Call, world: Pointer): WorldEvent[] {
  const events: WorldEvent[] = [];
  for (let event; (event = io.c.npc_world_next_event(world));) {
    try {
      events.push(read(io, event));
    } finally {
      io.c.npc_event_free(event);
    }
  }
  return events;
}

function read(io: Call, event: Pointer): WorldEvent {
  const { c, library } = io;
  const part = (term: Pointer): Term | undefined => (term ? decode(library, term) : undefined);
  const json = io.takeText(c.npc_event_json(event));
  const kind = KINDS[c.npc_event_kind(event)] ?? (JSON.parse(json) as { event: string }).event;
  const [npc, strand] = [part(c.npc_event_npc(event)), part(c.npc_event_strand(event))];
  const tick = Number(c.npc_event_tick(event));
  const result: Record<string, unknown> = { kind, tick, npc, strand, json };

  const subject = c.npc_event_subject(event);
  if (subject) result.subject = decode(library, subject);
  const text = c.npc_event_text(event);
  if (text) result.text = io.takeText(text);
  if (kind === "error" || kind === "note")
    result.diagnostic = toDiagnostic(io.takeTerm(c.npc_event_diagnostic(event)));
  if (kind === "narrated") result.line = readLine(io, event);
  return result as WorldEvent;
}

function readLine(io: Call, event: Pointer): Line {
  const pairs = io.takeList(io.c.npc_event_line_values(event));
  return {
    id: io.takeText(io.c.npc_event_line_id(event)),
    template: io.takeText(io.c.npc_event_line_template(event)),
    values: Object.fromEntries(pairs.map(fields<[string, Term]>)),
  };
}
