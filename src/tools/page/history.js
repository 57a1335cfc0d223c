// The facts of a recording, and which of them held on any tick.

import { firstIndex, listIn } from "./lists.js";
import { areAlike, fits, isNumber, partsOf, squeezed, withoutValue } from "./terms.js";

/** @import { Update } from "./protocol.js" */

/**
 * @typedef {{text: string, name: string, args: string[], changes: Change[], series: Series | null}} Fact
 * @typedef {{tick: number, fact: Fact, came: boolean, by: string | undefined, item: number}} Change
 *
 * @typedef {object} Series The facts that differ only in their last argument, which is a number.
 * @property {string} name
 * @property {number | null} start The value of a quantity while it has no fact.
 * @property {Change[]} changes
 */

export class FactHistory {
  /** @type {Fact[]} */
  facts = [];
  /** @type {Change[]} */
  changes = [];
  /** @type {Map<string, Fact[]>} */
  named = new Map();
  /** @type {Map<string, Series>} */
  series = new Map();

  /**
   * @param {Update} update
   * @param {string[]} texts
   */
  take(update, texts) {
    for (const [text, name, start, ...args] of update.facts) {
      /** @type {Fact} */
      const fact = {
        text: texts[text],
        name: texts[name],
        args: args.map((own) => texts[own]),
        changes: [],
        series: null,
      };
      if (isNumber(fact.args.at(-1))) {
        const key = withoutValue(fact.text);
        fact.series = this.series.get(key) ?? {
          name: key,
          start: start < 0 ? null : Number(texts[start]),
          changes: [],
        };
        this.series.set(key, fact.series);
      }
      this.facts.push(fact);
      listIn(this.named, fact.name).push(fact);
    }
    for (const [tick, fact, came, by, item] of update.changes) {
      const change = { tick, fact: this.facts[fact], came: came === 1, by: texts[by], item };
      this.changes.push(change);
      change.fact.changes.push(change);
      change.fact.series?.changes.push(change);
    }
  }

  /**
   * The facts of this name and arity that hold at the end of a tick.
   * @param {string} name
   * @param {number} arity
   * @param {number} tick
   */
  heldAt(name, arity, tick) {
    return (this.named.get(name) ?? []).filter((fact) => fact.args.length === arity && holdsAt(fact, tick));
  }

  /**
   * The facts that have this name, or fit this pattern, or give this quantity, or else contain this text.
   * @param {string} text
   */
  matching(text) {
    const pattern = partsOf(text);
    const named = this.named.get(pattern.name) ?? [];
    const asQuantity = { name: pattern.name, args: [...pattern.args, "_"] };
    const isMeant = (/** @type {Fact} */ fact) =>
      fits(pattern, fact) || (typeof fact.series?.start === "number" && fits(asQuantity, fact));
    const found = pattern.args.length === 0 ? named : named.filter(isMeant);
    const wanted = squeezed(text);
    return found.length > 0 ? found : this.facts.filter((fact) => squeezed(fact.text).includes(wanted));
  }

  /**
   * What was true in place of a belief at the end of a tick, or null if the belief was true.
   * @param {string} belief
   * @param {number} tick
   */
  correction(belief, tick) {
    const outer = partsOf(belief);
    const isDenied = outer.name === "not" && outer.args.length === 1;
    const text = isDenied ? outer.args[0] : belief;
    const { name, args } = partsOf(text);
    const alike = this.heldAt(name, args.length, tick)
      .filter((fact) => areAlike(fact, { name, args }))
      .map((fact) => fact.text);
    const series = this.series.get(withoutValue(text));
    if (alike.length === 0 && typeof series?.start === "number")
      alike.push(`${series.name.slice(0, -2)}${series.start})`);
    if (alike.includes(text)) return isDenied ? `really ${text}` : null;
    if (isDenied) return null;
    return alike.length === 1 && (args.length > 1 || series) ? `really ${alike[0]}` : "it is not a fact";
  }
}

/**
 * @param {Fact} fact
 * @param {number} tick
 */
export function holdsAt({ changes }, tick) {
  return changes[firstIndex(changes, (change) => change.tick > tick) - 1]?.came ?? false;
}

/**
 * The value of a series at the end of each tick on which it changed. Of several, it is the newest.
 * @param {Series} series
 * @param {boolean} isPartial Not every fact is recorded, so nothing is known before the first change.
 */
export function pointsOf({ changes, start }, isPartial) {
  const points = [{ tick: -Infinity, value: isPartial ? null : start }];
  /** @type {Fact[]} */
  let held = [];
  for (const { tick, fact, came } of changes) {
    held = came ? [...held, fact] : held.filter((own) => own !== fact);
    if (points.at(-1)?.tick === tick) points.pop();
    points.push({ tick, value: held.length > 0 ? Number(held.at(-1)?.args.at(-1)) : start });
  }
  return points;
}
