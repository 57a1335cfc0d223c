// What the browser keeps. It may be full, or refuse to keep anything.

const PREFIX = "npc-playground/";

/** @typedef {"localStorage" | "sessionStorage"} Area */

/** @param {Area} area */
export function read(/** @type {string} */ key, area = "localStorage") {
  try {
    return window[area].getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/**
 * Says whether it could. `null` removes the key.
 * @param {string} key
 * @param {string | null} value
 * @param {Area} area
 */
export function write(key, value, area = "localStorage") {
  try {
    if (value === null) window[area].removeItem(PREFIX + key);
    else window[area].setItem(PREFIX + key, value);
    return true;
  } catch {
    return false;
  }
}

export function keys() {
  try {
    const own = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return own.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}
