// Holds npc. The first message is the compiled module, and each later one a request, as JSON.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} reserve
 * @property {() => number} answer
 * @property {() => number} length
 */

/** @type {Promise<WebAssembly.Instance>} */
let instance;

/** @param {string} request */
async function answer(request) {
  const npc = /** @type {Exports} */ ((await instance).exports);
  const bytes = new TextEncoder().encode(request);
  // Addresses come as signed numbers, and each call may move the memory.
  const input = npc.reserve(bytes.length) >>> 0;
  new Uint8Array(npc.memory.buffer).set(bytes, input);
  const output = npc.answer() >>> 0;
  return new TextDecoder().decode(new Uint8Array(npc.memory.buffer, output, npc.length()));
}

addEventListener("message", ({ data }) => {
  if (typeof data === "string") answer(data).then((text) => postMessage(text), reportError);
  else instance = WebAssembly.instantiate(/** @type {WebAssembly.Module} */ (data));
});
