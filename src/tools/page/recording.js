// A recording as objects, built up from the rows of each update.

import { FactHistory } from "./history.js";
import { firstIndex, listIn } from "./lists.js";

/** @import { ItemRow, QueueRow, Reason, ReasonRow, Update } from "./protocol.js" */

/**
 * @typedef {object} Lane An NPC, or a track or a branch of it.
 * @property {string} name
 * @property {string} npc
 * @property {Item[][]} rows Its goals, its actions and its marks, each in order of time.
 * @property {Run[]} queues
 * @property {Map<string, string>} captions By the label of an action.
 *
 * @typedef {object} Run A queue: one run of a goal or a reaction.
 * @property {Lane} lane
 * @property {string} name
 * @property {number} priority
 * @property {number} startedOn
 * @property {number} endedOn Infinity while it goes on.
 * @property {string} ending
 * @property {number} why
 * @property {Item[]} items
 *
 * @typedef {object} Item A bar or a mark. It covers the ticks from `start` to before `end`.
 * @property {number} index
 * @property {Lane} lane
 * @property {string} kind
 * @property {number} start
 * @property {number} end Infinity while it goes on, as is `endedOn`.
 * @property {number} endedOn
 * @property {string} ending
 * @property {string} label
 * @property {string} caption What its bar shows.
 * @property {Run | undefined} queue
 * @property {Item | undefined} plan
 * @property {ItemRow} row
 */

const KINDS = ["goal", "action", "plan", "interruption", "failure", "error", "note", "handled"];
const ENDINGS = ["", "done", "failed", "cancelled", "interrupted", "handled"];
const [STEP_COLUMN, DETAILS_COLUMN] = [10, 11];
/** The lane for what no NPC did. */
export const WORLD_LANE = "(world)";

export class Recording {
  title = "";
  first = 1;
  last = 0;
  now = 0;
  /** @type {Update["map"]} */
  map = null;
  /** @type {string[]} */
  notes = [];
  /** @type {string[]} */
  texts = [];
  /** @type {ReasonRow[]} */
  reasons = [];
  /** @type {Lane[]} */
  lanes = [];
  /** @type {Map<string, Lane[]>} The lanes of each NPC. */
  families = new Map();
  /** @type {Run[]} */
  queues = [];
  /** @type {Item[]} */
  items = [];
  /** @type {{tick: number, item: Item, text: string}[]} */
  story = [];
  /** @type {Item[]} Errors, and failures that nothing handled, in order of time. */
  problems = [];
  /** @type {Set<Item>} */
  failures = new Set();
  /** @type {Map<string, number>} */
  hues = new Map();
  actionCount = 0;
  history = new FactHistory();

  /** @param {Update} update */
  take(update) {
    const { title, first, last, now, map, notes } = update;
    Object.assign(this, { title, first, last, now, map, notes });
    for (const text of update.texts) this.texts.push(text);
    for (const reason of update.reasons) this.reasons.push(reason);
    for (const [text, family] of update.lanes) {
      const name = this.texts[text];
      const lane = { name, npc: this.lanes[family]?.name ?? name, rows: [[], [], []], queues: [], captions: new Map() };
      this.lanes.push(lane);
      listIn(this.families, lane.npc).push(lane);
    }
    for (const row of update.queues) this.takeQueue(row);
    for (const row of update.items) this.takeItem(row);
    for (const [tick, item, text] of update.story)
      this.story.push({ tick, item: this.items[item], text: this.texts[text] });
    this.history.take(update, this.texts);
    if (update.items.length > 0) this.listProblems();
  }

  /** @param {QueueRow} row */
  takeQueue([index, laneLink, text, priority, startedOn, endedOn, ending, why]) {
    const state = { priority, endedOn: endedOn < 0 ? Infinity : endedOn, ending: ENDINGS[ending] };
    if (this.queues[index]) return void Object.assign(this.queues[index], state);
    const [lane, name] = [this.lanes[laneLink], this.texts[text]];
    lane.queues.push((this.queues[index] = { lane, name, startedOn, why, items: [], ...state }));
    // Goals of one name share a colour. Red, amber and yellow are kept for trouble and for matches.
    const key = name.split("(", 1)[0];
    if (!this.hues.has(key)) this.hues.set(key, 125 + ((125 + this.hues.size * 86) % 225));
  }

  /** @param {ItemRow} row */
  takeItem(row) {
    const [index, laneLink, kind, start, end, endedOn, ending, text, queue, plan] = row;
    let item = this.items[index];
    if (!item) {
      const [lane, label] = [this.lanes[laneLink], this.texts[text]];
      const caption = KINDS[kind] === "action" ? captionOf(lane, label) : label;
      item = this.items[index] = {
        index,
        lane,
        kind: KINDS[kind],
        start,
        end,
        endedOn,
        ending: "",
        label,
        caption,
        queue: this.queues[queue],
        plan: this.items[plan],
        row,
      };
      lane.rows[Math.min(kind, 2)].push(item);
      item.queue?.items.push(item);
      if (item.kind === "action") this.actionCount += 1;
    }
    item.row = row;
    item.start = start;
    item.end = end < 0 ? Infinity : end;
    item.endedOn = endedOn < 0 ? Infinity : endedOn;
    item.ending = ENDINGS[ending];
    const isFailedAction = item.kind === "action" && item.ending === "failed";
    if (isFailedAction || item.kind === "failure" || item.kind === "error") this.failures.add(item);
    else this.failures.delete(item);
  }

  listProblems() {
    const all = [...this.failures].sort((one, other) => one.endedOn - other.endedOn || one.index - other.index);
    // A step that fails because its action did is the same problem.
    const isEcho = (/** @type {Item} */ item) => {
      const action = item.lane.rows[1][firstIndex(item.lane.rows[1], (own) => own.index > item.index) - 1];
      return (
        action?.ending === "failed" &&
        action.endedOn === item.endedOn &&
        action.row[STEP_COLUMN] === item.row[STEP_COLUMN]
      );
    };
    this.problems = all.filter((item) => item.kind !== "failure" || !isEcho(item));
  }

  get npcs() {
    return [...this.families.keys()].filter((npc) => npc !== WORLD_LANE);
  }

  /**
   * @param {number} link
   * @returns {Reason | null}
   */
  reason(link) {
    if (link < 0) return null;
    const [text, file, line, source, ...children] = this.reasons[link];
    const place = file < 0 ? null : { file: this.texts[file], line, source: this.texts[source] };
    return { text: this.texts[text], place, children: children.flatMap((child) => this.reason(child) ?? []) };
  }

  /** @param {Item} item */
  stepOf(item) {
    return this.reason(item.row[STEP_COLUMN]);
  }

  /**
   * The details of an item that have this heading.
   * @param {Item} item
   * @param {string} heading
   */
  details(item, heading) {
    const pairs = item.row.slice(DETAILS_COLUMN);
    return pairs.flatMap(
      (link, at) => (at % 2 === 1 && this.texts[pairs[at - 1]] === heading && this.reason(link)) || [],
    );
  }
}

/**
 * The label of an action without its actor, whom the lane names.
 * @param {Lane} lane
 * @param {string} label
 */
function captionOf({ npc, captions }, label) {
  const caption = captions.get(label) ?? label.replace(`(${npc},`, "(").replace(`(${npc})`, "");
  captions.set(label, caption);
  return caption;
}

/**
 * The item of a row that covers a tick.
 * @param {Item[]} row
 * @param {number} tick
 */
export function itemOn(row, tick) {
  const item = row[firstIndex(row, (own) => own.end > tick)];
  return item?.start <= tick ? item : undefined;
}
