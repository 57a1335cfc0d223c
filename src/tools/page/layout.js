// Places rooms on a grid, by the directions of the ways between them.

import { listIn } from "./lists.js";

/** @typedef {{from: string, direction: string, to: string}} Way */

/** @type {Map<string, number[]>} */
export const COMPASS = new Map(
  Object.entries({
    north: [0, -1],
    south: [0, 1],
    east: [1, 0],
    west: [-1, 0],
    northeast: [1, -1],
    northwest: [-1, -1],
    southeast: [1, 1],
    southwest: [-1, 1],
  }),
);
/** Where the other directions lean. They take whatever place the compass has left free. */
const LEANINGS = new Map(Object.entries({ up: [0.3, -0.6], down: [0.3, 0.6], in: [0.6, 0], out: [-0.6, 0] }));

/**
 * The column and the row of each room, counted from 0. No two rooms share a place.
 * @param {string[]} rooms
 * @param {Way[]} ways
 */
export function layOutRooms(rooms, ways) {
  /** @type {Map<string, {to: string, offset: number[], isCompass: boolean}[]>} */
  const links = new Map();
  for (const { from, direction, to } of ways) {
    const [offset, isCompass] = [
      COMPASS.get(direction) ?? LEANINGS.get(direction) ?? [0.6, 0.3],
      COMPASS.has(direction),
    ];
    listIn(links, from).push({ to, offset, isCompass });
    listIn(links, to).push({ to: from, offset: offset.map((own) => -own), isCompass });
  }
  /** @type {Map<string, number[]>} */
  const places = new Map();
  const taken = new Set();

  // A room takes with it all those that the compass ties to it, so that they keep their shape.
  const placeGroup = (/** @type {string} */ first, /** @type {number[]} */ wanted) => {
    const group = new Map([[first, [0, 0]]]);
    const own = new Set(["0,0"]);
    for (const [room, [x, y]] of group) {
      for (const { to, offset, isCompass } of links.get(room) ?? []) {
        const place = [x + offset[0], y + offset[1]];
        if (!isCompass || group.has(to) || places.has(to) || own.has(`${place}`)) continue;
        group.set(to, place);
        own.add(`${place}`);
      }
    }
    const isFree = (/** @type {number[]} */ [x, y]) =>
      [...group.values()].every(([dx, dy]) => !taken.has(`${x + dx},${y + dy}`));
    const [x, y] = nearestPlace(wanted, isFree);
    for (const [room, [dx, dy]] of group) {
      places.set(room, [x + dx, y + dy]);
      taken.add(`${x + dx},${y + dy}`);
    }
  };

  for (const start of rooms) {
    if (!places.has(start)) placeGroup(start, [0, 0]);
    // The map grows as it is read, so this reaches every room that a way leads to.
    for (const [room, [x, y]] of places) {
      for (const { to, offset } of links.get(room) ?? [])
        if (!places.has(to)) placeGroup(to, [x + offset[0], y + offset[1]]);
      links.delete(room);
    }
  }
  const [left, top] = [0, 1].map((axis) => Math.min(...[...places.values()].map((place) => place[axis])));
  return new Map([...places].map(([room, [x, y]]) => [room, [x - left, y - top]]));
}

/**
 * @param {number[]} wanted
 * @param {(place: number[]) => boolean} isFree
 */
function nearestPlace([x, y], isFree) {
  for (let reach = 1; ; reach *= 2) {
    const span = Array.from({ length: 2 * reach + 1 }, (_, index) => index - reach);
    const around = span.flatMap((dy) => span.map((dx) => [Math.round(x) - dx, Math.round(y) - dy]));
    const distance = (/** @type {number[]} */ place) => Math.hypot(place[0] - x, place[1] - y);
    const place = around.sort((one, other) => distance(one) - distance(other)).find(isFree);
    if (place) return place;
  }
}
