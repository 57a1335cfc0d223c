// Making and changing the page. A script's text only ever becomes text nodes.

import { listIn } from "./lists.js";

/**
 * @typedef {string | Node | false | null | undefined} Child
 * @typedef {Record<string, string | false | ((event: any) => unknown)>} Attributes
 * @typedef {{node: HTMLElement, draw(): void}} Part A piece of the viewer.
 */

const HANDLERS = /** @type {const} */ (["onclick", "onsubmit", "oninput", "onchange", "onkeydown"]);

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string | Attributes} [attributes] A string is the class.
 * @param {...Child} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (typeof value === "function") Object.assign(node, { [name]: value });
    else if (value) setAttribute(node, name, value);
  }
  for (const child of children) if (child) node.append(child);
  return node;
}

/**
 * A host's Content-Security-Policy may forbid the attribute `style`, but never the property.
 * @param {HTMLElement} node
 * @param {string} name
 * @param {string} value
 */
function setAttribute(node, name, value) {
  if (name === "style") node.style.cssText = value;
  else node.setAttribute(name, value);
}

/**
 * @param {string | Attributes} attributes
 * @param {() => unknown} onclick
 * @param {...Child} children
 */
export function button(attributes, onclick, ...children) {
  const own = typeof attributes === "string" ? { class: attributes } : attributes;
  return element("button", { type: "button", ...own, onclick }, ...children);
}

/**
 * A box for a line of script.
 * @param {string} label
 * @param {Attributes} [attributes]
 */
export function textBox(label, attributes = {}) {
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  return element("input", { "aria-label": label, placeholder: label, ...plain, ...attributes });
}

/**
 * A text box with its button.
 * @param {HTMLInputElement} box
 * @param {string} verb
 * @param {(text: string) => unknown} submit
 */
export function lineForm(box, verb, submit) {
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    // After a patch, the box on the page is an earlier one than `box`.
    const text = /** @type {HTMLElement} */ (event.currentTarget).querySelector("input")?.value.trim();
    if (text) submit(text);
  };
  return element("form", { class: "line", "data-key": verb, onsubmit }, box, element("button", {}, verb));
}

/**
 * A titled part of a panel.
 * @param {string} title
 * @param {...Child} children
 */
export function section(title, ...children) {
  return element("section", { "data-key": title }, element("h3", {}, title), ...children);
}

/** @param {...Child} children */
export function hint(...children) {
  return element("p", "hint", ...children);
}

/**
 * @param {string} look
 * @param {string[]} headings
 * @param {HTMLElement[]} rows
 */
export function table(look, headings, rows) {
  const head = element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)));
  return element("table", look, element("thead", {}, head), element("tbody", {}, ...rows));
}

/** @param {number} number */
export function rounded(number) {
  return String(Math.round(number * 1000) / 1000);
}

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en");
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * Gives `parent` these children, but keeps each node that it has already. So a redraw leaves alone
 * the focus, the scrolling, selected text and what has been typed. Nodes are paired by their tag and
 * their `data-key`, and then by their order.
 * @param {HTMLElement} parent
 * @param {...Child} children
 */
export function patch(parent, ...children) {
  const keyOf = (/** @type {Node} */ node) => `${node.nodeName} ${node instanceof HTMLElement && node.dataset.key}`;
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) listIn(spare, keyOf(node)).push(node);
  const nodes = children.flatMap((child) => {
    if (!child) return [];
    const fresh = typeof child === "string" ? new Text(child) : child;
    const old = spare.get(keyOf(fresh))?.shift();
    if (old instanceof HTMLElement && fresh instanceof HTMLElement) patchElement(old, fresh);
    else if (old && old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return [old ?? fresh];
  });
  for (const unused of spare.values()) unused.forEach((node) => node.remove());
  let next = parent.firstChild;
  for (const node of nodes) {
    // To move the node that has the focus would lose it, so those before it make way.
    if (node.parentNode === parent && node.contains(document.activeElement)) next = /** @type {ChildNode} */ (node);
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {HTMLElement} old
 * @param {HTMLElement} fresh
 */
function patchElement(old, fresh) {
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) setAttribute(old, name, value);
  for (const name of HANDLERS) if (old[name] !== fresh[name]) Object.assign(old, { [name]: fresh[name] });
  patch(old, ...fresh.childNodes);
}
