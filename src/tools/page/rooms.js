// The map of a world of rooms: a card for each, joined by lines, with the doors on those.

import { button, element, grouped, hint, patch } from "./dom.js";
import { COMPASS, layOutRooms } from "./layout.js";
import { listIn, remembered } from "./lists.js";

/** @import { Part } from "./dom.js" */
/** @import { Way } from "./layout.js" */
/** @import { View } from "./view.js" */

const MOST_ROOMS = 400;
/** The most people, and the most things, that a room lists. */
const MOST_IN_ROOM = 12;

/**
 * @param {View} view
 * @returns {Part}
 */
export function roomsPart(view) {
  const [cards, lines, note] = [element("div", "cards"), element("div"), element("div")];
  const node = element("div", "rooms", note, cards, lines);
  const place = remembered((/** @type {string} */ plan) =>
    layOutRooms(.../** @type {[string[], Way[]]} */ (JSON.parse(plan))),
  );
  // A column and a card keep the room that they have once needed, so that the map stays still as people move.
  /** @type {number[]} */
  const widths = [];
  /** @type {Map<string, number>} */
  const heights = new Map();
  let [shape, shown] = ["", ""];

  const draw = () => {
    const { recording, tick, npc } = view;
    const held = (/** @type {string} */ name, /** @type {number} */ arity) =>
      recording.history.heldAt(name, arity, tick).map((fact) => fact.args);
    const [people, players, locked, opened] = ["person", "player", "locked", "opened"].map(
      (name) => new Set(held(name, 1).flat()),
    );
    const [contents, carried] = [groupedBy(held("at", 2), 1), groupedBy(held("holding", 2), 0)];
    const everyWay = held("way", 3).map(([from, direction, to]) => ({ from, direction, to }));
    const everyRoom = [...new Set([...everyWay.flatMap((way) => [way.from, way.to]), ...contents.keys()])];
    const rooms = new Set(everyRoom.slice(0, MOST_ROOMS));
    const ways = everyWay.filter((way) => rooms.has(way.from) && rooms.has(way.to));
    const places = place(JSON.stringify([[...rooms], ways]));
    const pairs = new Set(ways.map((way) => `${way.from}\n${way.to}`));
    const isOneWay = (/** @type {Way} */ way) => !pairs.has(`${way.to}\n${way.from}`);
    /** Whether its line says all that there is to say of a way. */
    const isPlain = (/** @type {Way} */ way) => {
      const [from, to] = [places.get(way.from) ?? [], places.get(way.to) ?? []];
      return !isOneWay(way) && COMPASS.get(way.direction)?.every((step, axis) => step === to[axis] - from[axis]);
    };
    const stateOf = (/** @type {string} */ thing) => (locked.has(thing) ? "locked" : opened.has(thing) ? "open" : "");
    const isPerson = (/** @type {string} */ name) =>
      people.has(name) || players.has(name) || recording.families.has(name);
    const person = (/** @type {string} */ name) =>
      button(
        { class: "person", "data-key": name, "aria-pressed": `${name === npc}` },
        () => view.choose(name),
        name,
        players.has(name) && element("small", {}, " (player)"),
        carried.has(name) && element("small", {}, ` with ${carried.get(name)?.join(", ")}`),
      );
    const thing = (/** @type {string} */ name) =>
      element("span", stateOf(name), stateOf(name) ? `${name} (${stateOf(name)})` : name);
    const some = (/** @type {string[]} */ names, /** @type {(name: string) => HTMLElement} */ show) => [
      ...names.slice(0, MOST_IN_ROOM).map(show),
      names.length > MOST_IN_ROOM && element("span", {}, `and ${names.length - MOST_IN_ROOM} more`),
    ];

    for (const [room, [x]] of places) {
      const isCrowded = (contents.get(room)?.filter(isPerson).length ?? 0) > 2;
      widths[x] = Math.max(widths[x] ?? 0, isCrowded ? 176 : Math.min(150, Math.max(76, 18 + 8 * room.length)));
    }
    cards.style.gridTemplateColumns = Array.from(widths, (width = 0) => `minmax(${width}px, ${width * 1.6}px)`).join(
      " ",
    );
    const doors = held("door", 3).filter(([, from, to]) => rooms.has(from) && rooms.has(to));
    const hasDoorAlong = (/** @type {number} */ axis) =>
      doors.some(([, from, to]) => places.get(from)?.[axis] !== places.get(to)?.[axis]);
    cards.style.gap = `${hasDoorAlong(1) ? 38 : 18}px ${hasDoorAlong(0) ? 66 : 24}px`;
    const newShape = `${widths} ${cards.offsetWidth}`;
    if (newShape !== shape) heights.clear();
    shape = newShape;
    patch(
      cards,
      ...[...places].map(([room, [x, y]]) => {
        const here = contents.get(room) ?? [];
        const exits = ways.filter((way) => way.from === room && !isPlain(way));
        const style = `grid-area: ${y + 1} / ${x + 1}; min-height: ${heights.get(room) ?? 0}px`;
        return element(
          "div",
          { class: "room", role: "group", "aria-label": room, "data-key": room, style },
          element("b", {}, room),
          element("p", "chips", ...some(here.filter(isPerson), person)),
          element(
            "p",
            "chips things",
            ...some(
              here.filter((name) => !isPerson(name)),
              thing,
            ),
          ),
          ...exits.map((way) =>
            element("p", "exit", `${way.direction} to ${way.to}${isOneWay(way) ? ", one way" : ""}`),
          ),
        );
      }),
    );
    patch(
      note,
      everyRoom.length > MOST_ROOMS && hint(`These are the first ${MOST_ROOMS} of ${grouped(everyRoom.length)} rooms.`),
    );

    const boxes = new Map(
      [.../** @type {HTMLCollectionOf<HTMLElement>} */ (cards.children)].map((card) => {
        heights.set(card.dataset.key ?? "", card.offsetHeight);
        return [card.dataset.key, boxOf(card)];
      }),
    );
    const joints = ways
      .filter((way) => way.from < way.to || isOneWay(way))
      .map((way) => {
        const { x, y, length, angle } = gapBetween(boxes.get(way.from), boxes.get(way.to));
        const style = `left: ${x - length / 2}px; top: ${y}px; width: ${length}px; rotate: ${angle}rad`;
        return element("i", { class: isPlain(way) ? "way" : "way indirect", style });
      });
    const labels = doors.map(([door, from, to]) => {
      const [{ x, y }, state] = [gapBetween(boxes.get(from), boxes.get(to)), stateOf(door) || "closed"];
      return element(
        "p",
        { class: `door ${state}`, style: `left: ${x}px; top: ${y}px`, title: door },
        element("span", {}, door),
        " ",
        element("b", {}, state),
      );
    });
    patch(lines, ...joints, ...labels);

    const room = [...contents].find(([, names]) => npc !== undefined && names.includes(npc))?.[0];
    const [box, pane] = [boxes.get(room), node.parentElement];
    if (shown !== `${npc} ${room}` && box && pane && !pane.contains(document.activeElement)) {
      pane.scrollTo(box.x - pane.clientWidth / 2, box.y - pane.clientHeight / 2);
    }
    shown = `${npc} ${room}`;
  };
  return { node, draw };
}

/**
 * For each value in one column of some pairs, the values in the other.
 * @param {string[][]} pairs
 * @param {number} column
 */
function groupedBy(pairs, column) {
  /** @type {Map<string, string[]>} */
  const groups = new Map();
  for (const pair of pairs) listIn(groups, pair[column]).push(pair[1 - column]);
  return groups;
}

/** @param {HTMLElement} card */
function boxOf({ offsetLeft, offsetTop, offsetWidth, offsetHeight }) {
  return { x: offsetLeft + offsetWidth / 2, y: offsetTop + offsetHeight / 2, width: offsetWidth, height: offsetHeight };
}

/** The middle, the length and the angle of the part of the line between two cards that lies outside them. */
function gapBetween(one = { x: 0, y: 0, width: 0, height: 0 }, other = one) {
  const [dx, dy] = [other.x - one.x, other.y - one.y];
  const [start, end] = [one, other].map((box) =>
    Math.min(0.5, box.width / 2 / Math.abs(dx), box.height / 2 / Math.abs(dy)),
  );
  const middle = (start + 1 - end) / 2;
  return {
    x: one.x + dx * middle,
    y: one.y + dy * middle,
    length: Math.hypot(dx, dy) * (1 - start - end),
    angle: Math.atan2(dy, dx),
  };
}
