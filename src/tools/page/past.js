// What the recording tells of a character on some tick.

import { button, element, hint, rounded, section, table } from "./dom.js";
import { causesOf, doneOf, factLink, planList, planOf, reasonTree } from "./reasons.js";
import { itemOn } from "./recording.js";

/** @import { Child } from "./dom.js" */
/** @import { Lane, Run } from "./recording.js" */
/** @import { View } from "./view.js" */

const MOST_BELIEFS = 500;

/**
 * @param {View} view
 * @param {string} npc
 * @returns {Child[]}
 */
export function pastSections(view, npc) {
  const { recording, tick, world } = view;
  const lanes = recording.families.get(npc) ?? [];
  const queues = lanes
    .flatMap((lane) => lane.queues)
    .filter((queue) => queue.startedOn <= tick && tick <= queue.endedOn);
  queues.sort((one, other) => other.priority - one.priority);
  const isPartial = world?.live.watchesAll === false;
  const nothing = isPartial
    ? `Nothing is recorded of ${npc} on this tick: it was idle, or not watched.`
    : `${npc} has nothing to do.`;
  const reasons = lanes.flatMap((lane) => doingOf(view, lane));
  const lacking = `The scores of all its goals, ${isPartial ? "its beliefs, " : ""}and why it is not doing something`;
  return [
    section(
      "Why",
      reasons.length > 0 ? reasonTree(view, reasons) : hint(queues.length > 0 ? `${npc} takes no action.` : nothing),
    ),
    queues.length > 0 && section("Queues and plans", ...queues.map((queue) => pastQueue(view, queue))),
    !isPartial && recording.history.named.has("believes") && pastBeliefs(view, npc),
    !view.isPresent &&
      section(
        "Not in the recording",
        world
          ? hint(
              `${lacking}, come from the world, which is at tick ${recording.now}. `,
              button("link", () => view.change({ pinned: null }), "Go there"),
            )
          : hint(`${lacking}, need a live world. Run it with `, element("code", {}, "--inspect"), "."),
      ),
  ];
}

/**
 * @param {View} view
 * @param {Lane} lane
 */
function doingOf({ recording, tick }, lane) {
  const [goal, action] = lane.rows.slice(0, 2).map((row) => itemOn(row, tick));
  const item = action ?? goal;
  if (!item) return [];
  const text = action ? `${lane.name} is doing ${action.label}` : `${lane.name} takes no action on this tick`;
  return [{ text, place: null, children: causesOf(recording, item) }];
}

/**
 * @param {View} view
 * @param {Run} queue
 */
function pastQueue(view, queue) {
  const { tick } = view;
  const bar = queue.items.findLast((own) => own.kind === "goal" && own.start <= tick);
  const state = queue.endedOn === tick ? queue.ending : bar && bar.end > tick ? "running" : "suspended";
  const latest = queue.items.findLast((own) => own.start <= tick && view.recording.stepOf(own));
  const plan = latest?.kind === "plan" ? latest : latest?.plan;
  const actions = plan ? planOf(view.recording, plan).actions : [];
  const place = plan ? doneOf(plan).filter((own) => own.endedOn < tick).length : 0;
  const name = bar ? button("link", () => view.select(bar, tick), queue.name) : queue.name;
  return element(
    "div",
    { class: "queue", "data-key": `${queue.name} ${queue.startedOn}` },
    element(
      "p",
      {},
      element("b", {}, name),
      element("span", "hint", ` priority ${rounded(queue.priority)} · `),
      element("span", state, state),
    ),
    place < actions.length && planList(actions, place),
  );
}

/**
 * @param {View} view
 * @param {string} npc
 */
function pastBeliefs(view, npc) {
  const {
    recording: { history, first },
    tick,
  } = view;
  const held = history
    .heldAt("believes", 2, tick)
    .filter((fact) => fact.args[0] === npc)
    .map((fact) => ({
      fact: fact.args[1],
      since: fact.changes.findLast((change) => change.tick <= tick)?.tick ?? 0,
    }));
  const latest = held.sort((one, other) => other.since - one.since).slice(0, MOST_BELIEFS);
  const beliefs = latest.map(({ fact, since }) => ({
    fact,
    source: since < first ? "from the start" : `since tick ${since}`,
    truth: history.correction(fact, tick),
  }));
  return beliefsSection(view, beliefs, held.length);
}

/**
 * @param {View} view
 * @param {{fact: string, source: string, truth: string | null}[]} beliefs
 * @param {number} count
 */
export function beliefsSection(view, beliefs, count) {
  const rows = beliefs.map(({ fact, source, truth }) =>
    element(
      "tr",
      { "data-key": fact },
      element("td", {}, factLink(view, fact), element("span", "hint under", source)),
      element("td", truth === null ? "done" : "failed", truth ?? "true"),
    ),
  );
  return section(
    "Beliefs",
    count === 0 ? hint("It believes nothing.") : table("beliefs", ["Believes", "The truth"], rows),
    count > beliefs.length && hint(`These are the latest ${beliefs.length} of ${count}.`),
  );
}
