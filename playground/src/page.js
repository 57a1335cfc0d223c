// The parts of index.html.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function part(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`The page has no ${kind.name} called ${id}.`);
}

/** Calls `act` when the button is pressed, unless it is off. */
export function onPress(/** @type {string} */ id, /** @type {() => unknown} */ act) {
  const button = part(id, HTMLButtonElement);
  button.addEventListener("click", () => button.ariaDisabled === "true" || act());
}

/** Unlike a disabled button, one that is off keeps the focus. */
export function setOn(/** @type {string} */ id, /** @type {boolean} */ isOn) {
  part(id, HTMLButtonElement).ariaDisabled = String(!isOn);
}

/** Setting the same text again would make a screen reader repeat it. */
export function setText(/** @type {string} */ id, /** @type {string} */ text) {
  const node = part(id, HTMLElement);
  if (node.textContent !== text) node.textContent = text;
}

/** Shows a message across the page until it is dismissed. With no text, it hides the last one. */
export function notify(text = "", link = "") {
  setText("notice-text", text);
  part("notice", HTMLElement).hidden = !text;
  Object.assign(part("link", HTMLInputElement), { value: link, hidden: !link });
}

/** A narrow window has room for only one of these. */
export function showSide(/** @type {"script" | "world"} */ side) {
  document.body.dataset.side = side;
  for (const one of ["script", "world"]) {
    part(`show-${one}`, HTMLButtonElement).ariaPressed = String(one === side);
  }
}
