// What the page gets from `tools/recording` and `tools/inspector`, and what it may ask.
//
// Rows are arrays of numbers, as names for their fields would make a report several times larger.
// Where a row has no value, it has -1.

/** Indices into the lists of a recording. */
export type TextLink = number;
export type ReasonLink = number;
export type LaneLink = number;
export type QueueLink = number;
export type ItemLink = number;
export type FactLink = number;

/** 0 goal, 1 action, 2 plan, 3 interruption, 4 failure, 5 error, 6 note, 7 handled failure. */
export type Kind = number;
/** 0 none, 1 done, 2 failed, 3 cancelled, 4 interrupted, 5 failed and handled. */
export type Ending = number;

/** A line of explanation, with the source that it is about, and the lines under it. */
export type ReasonRow = [
  text: TextLink,
  file: TextLink,
  line: number,
  source: TextLink,
  ...children: ReasonLink[],
];

/** An NPC, or a track or a branch of it. `family` is the NPC's lane, and `trunk` the track's. */
export type LaneRow = [name: TextLink, family: LaneLink, trunk: LaneLink];

/** One run of a goal or a reaction, from the tick on which it started to that on which it ended. */
export type QueueRow = [
  index: QueueLink,
  lane: LaneLink,
  name: TextLink,
  priority: number,
  startedOn: number,
  endedOn: number,
  ending: Ending,
  why: ReasonLink,
];

/**
 * A bar or a mark. It covers the ticks from `start` up to, but not including, `end`. It ended on the
 * tick `endedOn`, which it does not cover if it failed or was cancelled. A goal has a bar for each
 * stretch in which its queue had the turn. `details` are pairs of a heading's text and a reason.
 */
export type ItemRow = [
  index: ItemLink,
  lane: LaneLink,
  kind: Kind,
  start: number,
  end: number,
  endedOn: number,
  ending: Ending,
  label: TextLink,
  queue: QueueLink,
  plan: ItemLink,
  step: ReasonLink,
  ...details: number[],
];

/**
 * A fact that has held at some time. If it gives the value of a quantity, that is its last argument,
 * and `start` is the value while there is no such fact. A belief is `believes(Who, Fact)`, or
 * `believes(Who, not(Fact))`.
 */
export type FactRow = [text: TextLink, name: TextLink, start: TextLink, ...args: TextLink[]];

/** `by` is missing for what held at the start, and for a change that was only noticed. */
export type ChangeRow = [tick: number, fact: FactLink, came: 0 | 1, by: TextLink, item: ItemLink];

/**
 * What a page lacks of a recording. Rows with an index replace any that has it, and the others go
 * on the ends of their lists.
 */
export interface Update {
  /** To send with the next request. */
  cursor: unknown;
  /** The page must first drop all that it has. */
  isWhole: boolean;
  title: string;
  /** The first and the last tick that are recorded. The state before them is that of `first - 1`. */
  first: number;
  last: number;
  /** The tick of the world, which is before `last` if it has gone back and not yet on again. */
  now: number;
  notes: string[];
  /**
   * Rooms are drawn from the facts way/3, door/3, person/1, player/1, at/2, holding/2, locked/1 and
   * opened/1, and a grid from tile/2, solid/1, glyph/2 and position/2.
   */
  map: "rooms" | "grid" | null;
  texts: string[];
  reasons: ReasonRow[];
  lanes: LaneRow[];
  queues: QueueRow[];
  items: ItemRow[];
  story: [tick: number, item: ItemLink, line: TextLink][];
  facts: FactRow[];
  changes: ChangeRow[];
}

export interface Place {
  file: string;
  line: number;
  source: string;
}

export interface Reason {
  text: string;
  place: Place | null;
  children: Reason[];
}

/** A hold has a pattern in `before`, and an NPC that is held has the goal or the action itself. */
export interface Hold {
  npc: string;
  before: string;
}

export interface Live {
  mayChange: boolean;
  /** Every NPC and every fact is recorded, whatever the next two say. */
  watchesAll: boolean;
  watched: string[];
  followed: string[];
  holds: Hold[];
  held: Hold[];
}

export interface Goal {
  name: string;
  priority: number | null;
  appeal: "running" | "suspended" | "ready" | "resting" | "satisfied" | "inapplicable" | "broken";
  place: Place | null;
}

export interface Queue {
  goal: string;
  track: string | null;
  hasTurn: boolean;
  action: string | null;
  plan: string[];
  steps: string[];
  branches: Queue[];
}

export interface Character {
  /** The player has none. */
  why: Reason | null;
  goals: Goal[];
  queues: Queue[];
  /** The latest first, or null if the scripts have no beliefs. A false one has the `truth`. */
  beliefs: { fact: string; source: string; truth: string | null }[] | null;
  beliefCount: number;
}

/**
 * Each request is `{ ask: NAME, ...fields }`. Here are its fields, and its answer. Any may be answered
 * with `{ error: string, code: string }` instead, where `code` is that of the diagnostic. NPCs,
 * patterns and things are written as in a script.
 */
export interface Requests {
  /** With `withMap`, the facts of the map are brought up to date even if they are not followed. */
  update: [{ cursor?: unknown; withMap?: boolean }, { recording: Update; live: Live }];
  npcs: [object, string[]];
  character: [{ npc: string }, Character];
  whyNot: [{ npc: string; thing: string }, Reason];
  query: [{ text: string; npc?: string }, { answers: string[]; hasMore: boolean; output: string }];
  watch: [{ npc: string; isOn: boolean }, object];
  /** `pattern` is the name of a fact or a quantity, or a pattern such as `at(guard, _)`. */
  follow: [{ pattern: string; isOn: boolean }, object];
  /** `before` is the name of a goal or an action, a pattern of one, or `_` for them all. */
  hold: [{ npc: string; before: string; isOn: boolean }, object];
  release: [{ npc: string }, object];
}
