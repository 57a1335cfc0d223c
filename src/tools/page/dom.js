// Making and changing the page. A script's text only ever becomes text nodes.

/** @typedef {string | Node | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string | Record<string, string>} [attributes] A string is the class.
 * @param {...Child} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  const pairs = Object.entries(typeof attributes === "string" ? { class: attributes } : attributes);
  for (const [name, value] of pairs) if (value) node.setAttribute(name, value);
  for (const child of children) if (child) node.append(child);
  return node;
}
