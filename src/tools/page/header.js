// The title, the tick cursor's controls, and the notices under them.

import { button, counted, element, grouped, patch } from "./dom.js";

/** @import { Part } from "./dom.js" */
/** @import { View } from "./view.js" */

/** After this many updates on one tick, the world is said to stand still. */
const STILL_AFTER = 12;

/**
 * @param {View} view
 * @returns {Part}
 */
export function headerPart(view) {
  const [heading, notices] = [element("div", "heading"), element("div", { class: "notices", role: "status" })];
  const follow = () => (view.options.seek ? view.goTo(view.recording.last) : view.change({ pinned: null }));
  const scrubber = element("input", { type: "range", "aria-label": "Tick cursor" });
  scrubber.oninput = () =>
    view.world && scrubber.value === scrubber.max ? follow() : view.goTo(scrubber.valueAsNumber);
  const box = element("input", { type: "number", "aria-label": "Go to tick" });
  let isTyping = false;
  const submit = () => {
    const tick = isTyping ? box.valueAsNumber : NaN;
    isTyping = false;
    if (Number.isFinite(tick)) view.goTo(tick);
    box.value = String(view.tick);
  };
  box.oninput = () => (isTyping = true);
  box.onchange = box.onblur = submit;
  const [end, now] = [element("span", "hint"), button("now", follow, "Now")];
  const cursor = element(
    "div",
    "cursor",
    element(
      "span",
      "group",
      button({ "aria-label": "Previous tick" }, () => view.goTo(view.tick - 1), "‹"),
      button({ "aria-label": "Next tick" }, () => view.goTo(view.tick + 1), "›"),
    ),
    scrubber,
    element("label", {}, "Tick", box),
    end,
    view.world && now,
  );

  const draw = () => {
    const { recording, tick } = view;
    patch(heading, element("h1", {}, recording.title), element("p", "summary hint", summaryOf(view)));
    for (const input of [scrubber, box]) [input.min, input.max] = [`${recording.first - 1}`, `${recording.last}`];
    scrubber.value = String(tick);
    // The number stands still for a user who is about to type over it.
    if (document.activeElement !== box) box.value = String(tick);
    patch(end, `of ${grouped(recording.last)}`);
    now.ariaPressed = String(view.pinned === null && tick === recording.last);
    patch(notices, ...noticesOf(view));
  };
  return { node: element("header", {}, heading, cursor, notices), draw };
}

/** @param {View} view */
function summaryOf({ recording, world, options }) {
  if (world && world.cursor === undefined) return world.trouble ? "" : "Waiting for the world…";
  const isPartial = world?.live.watchesAll === false;
  return [
    isPartial
      ? `${grouped(world.live.watched.length)} of ${counted(world.npcs.length, "NPC")} watched`
      : counted(recording.npcs.length, "character"),
    counted(recording.actionCount, "action"),
    counted(recording.problems.length, "problem"),
    world && !options.seek && !world.trouble && (world.stillFor < STILL_AFTER ? "live" : "the game is paused or over"),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {View} view */
function noticesOf(view) {
  const { world } = view;
  const held = (world?.live.held ?? []).map(({ npc, before }) =>
    element(
      "p",
      { class: "notice held", "data-key": npc },
      element(
        "span",
        {},
        button("link", () => view.choose(npc), npc),
        " is held before ",
        element("code", {}, before),
      ),
      button({ "aria-label": `Release ${npc}` }, () => world?.order("release", { npc }), "Release"),
    ),
  );
  return [
    world?.trouble && element("p", { class: "notice trouble", "data-key": "trouble" }, world.trouble),
    ...view.recording.notes.map((note) => element("p", "notice", note)),
    ...held,
  ];
}
