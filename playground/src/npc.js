// The page's side of a worker.

/** @import { Answers, Request } from "./messages.js" */

/** A request was not answered, as its worker was ended. */
export class Stopped extends Error {}

/** Half of a surrogate pair is not text to Rust. Its stand-in is as long, so offsets still hold. */
const wellFormed = (/** @type {string} */ _key, /** @type {unknown} */ value) =>
  typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\uFFFD") : value;

/** A worker that holds npc. It starts when it is first asked, and answers in order. */
export class Npc {
  #module;
  /** @type {Worker | undefined} */
  #worker;
  /** @type {{ resolve: (answer: any) => void, reject: (error: Error) => void }[]} */
  #waiting = [];

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
  }

  /**
   * @template {Request} R
   * @param {R} request
   * @returns {Promise<Answers[R["do"]]>}
   */
  ask(request) {
    this.#worker ??= this.#spawn();
    this.#worker.postMessage(JSON.stringify(request, wellFormed));
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** Ends the worker whatever it is doing, and with it all that it knew. */
  end(/** @type {Error} */ reason = new Stopped("It was stopped.")) {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#waiting.splice(0)) reject(reason);
  }

  #spawn() {
    const worker = new Worker(new URL("worker.js", import.meta.url));
    worker.onmessage = ({ data }) => this.#waiting.shift()?.resolve(JSON.parse(data));
    worker.onerror = (event) => this.end(new Error(event.message ?? "worker.js did not load"));
    worker.postMessage(this.#module);
    return worker;
  }
}
