// The page of a report, which has its recording in it, or else of an inspector, which asks for one.

import { mount } from "./viewer.js";

/** Milliseconds from one update to the request for the next. */
const POLL_DELAY = 250;
/** @type {Record<number, string>} */
const STATUS_WORDS = {
  403: "Another run has this port now. Open the address that it printed.",
  503: "The game is not answering. It may be busy, or stopped in a debugger.",
};

/** @param {object} request */
async function askGame(request) {
  const reply = await fetch("ask", { method: "POST", body: JSON.stringify(request) }).catch(() => {
    throw new Error("The game has ended, or cannot be reached. This is what was recorded.");
  });
  if (!reply.ok) throw new Error(STATUS_WORDS[reply.status] ?? (await reply.text()));
  return reply.json();
}

const embedded = JSON.parse(document.getElementById("recording")?.textContent ?? "").data;
const pageRoot = /** @type {HTMLElement} */ (document.querySelector("main"));
const viewer = mount(
  pageRoot,
  embedded ? { recording: embedded, usesAddress: true } : { ask: askGame, usesAddress: true },
);

async function poll() {
  try {
    if (!document.hidden) await viewer.refresh();
  } finally {
    setTimeout(poll, POLL_DELAY);
  }
}

if (!embedded) poll();
