// The tab for facts: which hold at the cursor, their graph, and who changed them when.

import { button, element, grouped, hint, patch, section, textBox } from "./dom.js";
import { Graph } from "./graph.js";
import { holdsAt } from "./history.js";
import { remembered } from "./lists.js";
import { errorText, factLink } from "./reasons.js";
import { RowList } from "./rows.js";
import { areAlike, withBlanks } from "./terms.js";

/** @import { Child, Part } from "./dom.js" */
/** @import { Change, FactHistory } from "./history.js" */
/** @import { View } from "./view.js" */

/** @typedef {Change & {was?: string}} Replacement A change, with the last argument that it replaced. */

const MOST_HOLDING = 30;

/**
 * @param {View} view
 * @returns {Part}
 */
export function factsPart(view) {
  const box = textBox("A name, or a pattern such as at(guard, _)", {
    type: "search",
    oninput: () => view.change({ pattern: box.value }),
  });
  let error = { pattern: "", message: "", code: "" };
  const follow = async (/** @type {string} */ pattern, isOn = true) => {
    if (view.world) error = { pattern, ...(await view.world.order("follow", { pattern, isOn })) };
    view.draw();
  };
  const followButton = element("button", {}, "Follow");
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    if (!followButton.hidden && view.pattern.trim()) follow(view.pattern);
  };
  const [followed, summary, graph] = [element("div"), element("div"), new Graph(view)];
  /** @type {RowList<Replacement>} */
  const list = new RowList(view, "Changes", {
    noun: "change",
    tickOf: (change) => change.tick,
    show: (change) => describeChange(view, change),
    open: ({ item, tick }) => view.change({ item: view.recording.items[item] ?? null, pinned: tick }),
    isSelected: (change) => change.item === view.item?.index,
  });
  const changes = element("section", "changes", element("h3", {}, "Changes"), list.node);

  const select = remembered(
    (/** @type {FactHistory} */ history, /** @type {number} */ count, /** @type {string} */ pattern) => {
      const facts = new Set(pattern ? history.matching(pattern) : []);
      const series = new Set([...facts].flatMap((fact) => fact.series ?? []));
      return {
        facts: [...facts],
        series: [...series],
        changes: paired(history.changes.filter((own, at) => at < count && facts.has(own.fact))),
      };
    },
  );

  const draw = () => {
    const [
      {
        recording: { history },
        world,
        tick,
      },
      pattern,
    ] = [view, view.pattern.trim()];
    if (box.value !== view.pattern) box.value = view.pattern;
    followButton.hidden = world?.live.watchesAll !== false;
    const chosen = select(history, history.changes.length, pattern);
    const refusal = error.pattern === view.pattern ? error.message : "";
    // The search also finds any part of a fact's text, which the world cannot follow.
    const isOnlyText = chosen.facts.length > 0 && refusal && error.code === "unknown-name";
    patch(
      followed,
      isOnlyText
        ? hint("Only the name of a fact, or a pattern such as at(guard, _), can be followed.")
        : refusal && errorText(refusal),
      !followButton.hidden &&
        world?.live.followed.length === 0 &&
        hint("A fact has a full history from the time that you follow it."),
      ...(world?.live.followed ?? []).map((own) =>
        element(
          "p",
          { "data-key": own },
          "Following ",
          factLink(view, withBlanks(own)),
          " ",
          button(
            { class: "link", "aria-label": `Stop following ${withBlanks(own)}` },
            () => follow(own, false),
            "Stop",
          ),
        ),
      ),
    );
    const holding = chosen.facts.filter((fact) => holdsAt(fact, tick));
    changes.hidden = chosen.facts.length === 0;
    if (!pattern) patch(summary, ...nameSections(view));
    else if (changes.hidden) patch(summary, hint("No recorded fact matches."));
    else {
      patch(
        summary,
        section(
          "Holding at the cursor",
          element("p", "chips", ...holding.slice(0, MOST_HOLDING).map((fact) => factLink(view, fact.text))),
          holding.length === 0 && hint("None."),
          holding.length > MOST_HOLDING && hint(`and ${grouped(holding.length - MOST_HOLDING)} more`),
        ),
      );
    }
    graph.draw(chosen.series);
    if (!changes.hidden) list.draw(chosen.changes, "None.", pattern);
  };
  const form = element("form", { class: "line", onsubmit }, box, followButton);
  return { node: element("div", "facts", form, followed, graph.node, summary, changes), draw };
}

/**
 * The names of the recorded facts, with those that change first.
 * @param {View} view
 */
function nameSections(view) {
  const { history, first } = view.recording;
  /** @type {Record<string, HTMLElement[]>} */
  const groups = { "Numbers that change": [], "Facts that change": [], "Facts that stay": [] };
  for (const [name, facts] of [...history.named].sort(([one], [other]) => (one < other ? -1 : 1))) {
    const changed = facts.find((fact) => (fact.changes.at(-1)?.tick ?? 0) >= first);
    const link = button({ class: "link fact", "data-key": name }, () => view.change({ pattern: name }), name);
    Object.values(groups)[changed ? (changed.series ? 0 : 1) : 2].push(link);
  }
  return Object.entries(groups).map(
    ([title, links]) => links.length > 0 && section(title, element("p", "chips", ...links)),
  );
}

/**
 * Makes one change of a fact that goes and the like one that comes in its place.
 * @param {Change[]} changes
 */
function paired(changes) {
  /** @type {Replacement[]} */
  const rows = [];
  for (const change of changes) {
    const last = rows.at(-1);
    const isAtOnce =
      last &&
      !last.came &&
      change.came &&
      last.tick === change.tick &&
      last.item === change.item &&
      last.by === change.by;
    if (!isAtOnce || !areAlike(last.fact, change.fact)) rows.push(change);
    else if (last.fact === change.fact) rows.pop();
    else rows[rows.length - 1] = { ...change, was: last.fact.args.at(-1) };
  }
  return rows;
}

/**
 * @param {View} view
 * @param {Replacement} change
 * @returns {Child[]}
 */
function describeChange({ recording }, { tick, fact, came, by, item, was }) {
  const cause = recording.items[item];
  const how = cause?.kind === "action" ? `, with ${cause.caption}` : "";
  const who = by === undefined ? (tick < recording.first ? "at the start" : "noticed on this tick") : `by ${by}${how}`;
  return [
    element("code", came ? "added" : "removed", `${came ? "+" : "−"} ${fact.text}`),
    " ",
    element("span", "hint", was ? `from ${was}, ${who}` : who),
  ];
}
