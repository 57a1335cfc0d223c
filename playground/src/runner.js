// Run, pause, step, restart and stop, and the line that says how the world stands.

import { mount } from "../../src/tools/page/viewer.js";
import { Stopped } from "./npc.js";
import { onPress, part, setOn, setText } from "./page.js";
import { Prompt } from "./prompt.js";
import { World } from "./world.js";

/** @import { Place } from "../../src/tools/page/protocol.js" */
/** @import { Change, Outcome, Project } from "./messages.js" */

/**
 * @typedef {object} Options
 * @property {() => Project} project The files as they are now.
 * @property {(place: Place) => void} showPlace
 * @property {(isLoading: boolean) => void} onLoading False comes only if the load ends by itself.
 */

export class Runner {
  #options;
  #world;
  #prompt = new Prompt((line) => this.#enter(line));
  /** @type {ReturnType<typeof mount> | undefined} */
  #viewer;
  /** @type {Outcome | undefined} */
  #outcome;
  /** While the world runs, this stands for the loop that ticks it. @type {object | undefined} */
  #loop;
  /** It paused only as nothing more could happen, so an edit sets it going again. */
  #isResting = false;
  #isSlow = false;
  /** Why the files in the editor do not load. */
  #error = "";
  /** What happened last, if that is worth saying. */
  #news = "";

  /**
   * @param {WebAssembly.Module} module
   * @param {Options} options
   */
  constructor(module, options) {
    this.#options = options;
    this.#world = new World(module, (isSlow) => {
      this.#isSlow = isSlow;
      this.#draw();
    });
    onPress("run", () => (this.#loop ? this.#pause() : this.run()));
    onPress("step", () => this.#step());
    onPress("restart", () => this.restart());
    onPress("stop", () => this.#stop());
  }

  /** Drops the world, as another script has been opened. */
  clear(news = "") {
    this.#world.drop();
    this.#prompt.clear();
    [this.#outcome, this.#error, this.#news] = [undefined, "", news];
    this.#pause();
  }

  /** Loads the script afresh, and runs it unless it is a game, which waits for its player. */
  async restart() {
    this.#pause();
    const outcome = await this.#load("start");
    if (outcome && !outcome.hasPlayer) this.run();
    return outcome;
  }

  /** Takes the files into the world. */
  async edit() {
    const outcome = await this.#load("edit");
    if (!outcome) return;
    if (!outcome.isNew) this.#news = `Your edit is in, from tick ${outcome.tick}.`;
    if (this.#isResting && !outcome.isIdle) this.run();
    this.#draw();
  }

  async run() {
    const loop = (this.#loop = {});
    [this.#isResting, this.#news] = [false, ""];
    this.#draw();
    if (!this.#outcome && !(await this.#load("start")) && this.#loop === loop) this.#pause();
    while (this.#loop === loop) {
      const interval = 1000 / Number(part("speed", HTMLSelectElement).value);
      const due = new Promise((resolve) => setTimeout(resolve, interval));
      const outcome = await this.#change({ do: "step" });
      if (this.#loop === loop && (!outcome || outcome.isIdle || outcome.hasHalted)) {
        this.#pause();
        this.#isResting = Boolean(outcome);
      }
      await due;
    }
  }

  #pause() {
    [this.#loop, this.#isResting] = [undefined, false];
    this.#draw();
  }

  /** Pauses, and makes a change that the user asked for. */
  async #changeByHand(/** @type {Change} */ change) {
    this.#news = "";
    this.#pause();
    if (this.#outcome || (await this.#load("start"))) await this.#change(change);
  }

  #step() {
    return this.#changeByHand({ do: "step" });
  }

  #enter(/** @type {string} */ line) {
    return this.#changeByHand({ do: "enter", line });
  }

  async #stop(news = "Stopped.") {
    const replay = this.#world.stop();
    if (!this.#world.exists) this.#outcome = undefined;
    const back = this.#outcome ? ` The world is as it was, at tick ${this.#outcome.tick}.` : "";
    this.#news = news + back;
    this.#pause();
    await replay.then(() => this.#refresh()).catch((error) => this.#recover(error));
  }

  /** @param {unknown} error */
  #recover(error) {
    if (!(error instanceof Stopped))
      this.#stop(`npc broke down, perhaps for lack of memory (${error}).`);
  }

  /** @param {"start" | "edit"} how */
  #load(how) {
    this.#options.onLoading(true);
    return this.#change({ do: how, project: this.#options.project() });
  }

  /** Gives nothing if the change was refused or stopped. */
  async #change(/** @type {Change} */ change) {
    const answer = await this.#world.change(change).catch((error) => this.#recover(error));
    if (!answer) return;
    if ("project" in change) {
      this.#options.onLoading(false);
      [this.#error, this.#news] = ["error" in answer ? answer.error : "", ""];
    }
    if ("error" in answer) return void this.#draw();
    if (answer.isNew && this.#outcome) this.#prompt.clear();
    this.#outcome = answer;
    this.#prompt.show(answer);
    this.#draw();
    // The viewer asks for itself after its own seek.
    if (change.do !== "seek") await this.#refresh();
    return answer;
  }

  async #refresh() {
    if (!this.#outcome) return;
    this.#viewer ??= mount(part("viewer", HTMLElement), {
      ask: (request) =>
        this.#world.inspect(request).catch((error) => {
          this.#recover(error);
          throw error;
        }),
      seek: (tick) => this.#changeByHand({ do: "seek", tick }),
      showPlace: this.#options.showPlace,
      hasOwnPrompt: true,
    });
    await this.#viewer.refresh();
  }

  #draw() {
    setText("run", this.#loop ? "Pause" : "Run");
    setText("status", this.#status());
    setOn("stop", this.#isSlow);
    part("viewer", HTMLElement).hidden = !this.#outcome;
    part("no-world", HTMLElement).hidden = Boolean(this.#outcome);
    const consequence = this.#outcome
      ? "This does not load, so the world keeps the last script that did."
      : "This does not load.";
    setText("broken", this.#error && `${consequence}\n${this.#error}`);
  }

  #status() {
    const outcome = this.#outcome;
    if (this.#isSlow) return "Still working. Stop gives up.";
    if (!outcome) return this.#news || (this.#error ? "The script has an error." : "Loading…");
    if (outcome.hasHalted) return `The script halted on tick ${outcome.tick}.`;
    if (this.#error) return "Your edit has an error, and is not in.";
    if (this.#news) return this.#news;
    if (this.#loop) return "Running.";
    if (outcome.hasPlayer) return "Your turn: type at the prompt, or Run to watch.";
    return outcome.isIdle ? "Nothing more can happen." : "Paused.";
  }
}
