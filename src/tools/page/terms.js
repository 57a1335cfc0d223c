// Reading terms in the form in which npc writes them.

import { isSameList } from "./lists.js";

/** @typedef {{name: string, args: string[]}} Parts */

const TOKEN = /'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^]/g;

/**
 * The name and the arguments of `name(a, b)`. Any other text is a name alone.
 * @param {string} text
 */
export function partsOf(text) {
  const parts = [""];
  let depth = 0;
  for (const [token] of text.trim().matchAll(TOKEN)) {
    if (")]}".includes(token)) depth -= 1;
    if ((token === "(" && depth === 0) || (token === "," && depth === 1)) parts.push("");
    else if (token !== ")" || depth > 0) parts[parts.length - 1] += token;
    if ("([{".includes(token)) depth += 1;
  }
  return { name: unquoted(parts[0]), args: parts.slice(1).map((part) => part.trim()) };
}

/** @param {string} text */
export function unquoted(text) {
  return /^(['"]).*\1$/.test(text) ? text.slice(1, -1).replace(/\\(.)/g, "$1") : text;
}

/** @param {string | undefined} text */
export function isNumber(text) {
  return /^-?\d+(\.\d+)?(e[-+]?\d+)?$/.test(text ?? "");
}

/**
 * A fact with `_` for its last argument.
 * @param {string} text
 */
export function withoutValue(text) {
  const last = partsOf(text).args.at(-1);
  return last === undefined ? text : `${text.slice(0, -last.length - 1)}_)`;
}

/**
 * A pattern with `_` for each variable that npc has numbered.
 * @param {string} text
 */
export function withBlanks(text) {
  return text.replace(/('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")|\b_G\d+\b/g, (_, quoted) => quoted ?? "_");
}

/**
 * Whether two terms differ in nothing but their last argument.
 * @param {Parts} one
 * @param {Parts} other
 */
export function areAlike(one, other) {
  return one.name === other.name && isSameList(one.args.slice(0, -1), other.args.slice(0, -1));
}

/**
 * A text as a search compares it.
 * @param {string} text
 */
export function squeezed(text) {
  return text.toLowerCase().replaceAll(" ", "");
}

/**
 * Whether a term fits a pattern, in which `_` or a variable stands for anything.
 * @param {Parts} pattern
 * @param {Parts} term
 * @returns {boolean}
 */
export function fits(pattern, term) {
  const fitsArgument = (/** @type {string} */ own, /** @type {number} */ index) =>
    /^[A-Z_]\w*$/.test(own) ||
    own === term.args[index] ||
    (own.endsWith(")") && fits(partsOf(own), partsOf(term.args[index])));
  return pattern.name === term.name && pattern.args.length === term.args.length && pattern.args.every(fitsArgument);
}
