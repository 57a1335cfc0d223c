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

/** An edit goes into the world when typing has paused for this many milliseconds. */
const EDIT_DELAY = 800;

export class Runner {
  #options;
  #world;
  #prompt = new Prompt((line) => this.#changeByHand({ do: "enter", line }));
  /** @type {ReturnType<typeof mount> | undefined} */
  #viewer;
  /** @type {Outcome | undefined} */
  #outcome;
  /** The load that is under way. @type {Promise<unknown> | undefined} */
  #loading;
  #editTimer = 0;
  #isRunning = false;
  /** What waits for the worker tells by this count whether it has been called off meanwhile. */
  #pauses = 0;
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
    onPress("run", () => (this.#isRunning ? this.#pause() : this.#run()));
    onPress("step", () => this.#changeByHand({ do: "step" }));
    onPress("restart", () => this.restart());
    onPress("stop", async () => (await this.#stop("Stopped.")) && this.#refresh());
  }

  /** Drops the world, as another script has been opened. */
  clear(news = "") {
    this.#dropEdit();
    this.#world.drop();
    this.#prompt.clear();
    [this.#outcome, this.#error, this.#news] = [undefined, "", news];
    this.#pause();
  }

  /** Loads the script afresh, and runs it. A game waits for its player, unless it `runsGame`. */
  async restart({ runsGame = false } = {}) {
    this.#pause();
    const pauses = this.#pauses;
    const outcome = await this.#load("start");
    if (outcome && pauses === this.#pauses && (runsGame || !outcome.hasPlayer)) this.#run();
  }

  /** Takes the files into the world, once typing has paused. */
  edit() {
    this.#dropEdit();
    this.#editTimer = window.setTimeout(() => this.#takeEdit(), EDIT_DELAY);
  }

  #dropEdit() {
    clearTimeout(this.#editTimer);
    this.#editTimer = 0;
  }

  async #takeEdit() {
    const outcome = await this.#load("edit");
    if (!outcome) return;
    const hint = outcome.isIdle && !outcome.hasPlayer ? " Restart to see it from the start." : "";
    if (!outcome.isNew) this.#news = `Your edit is in, from tick ${outcome.tick}.${hint}`;
    if (this.#isResting && !outcome.isIdle) this.#run();
    this.#draw();
  }

  /** Waits for the world to have the files as they are now, if it can, and says whether there is one. */
  async #hasWorld() {
    if (this.#editTimer) this.#takeEdit();
    await (this.#loading ?? this.#outcome ?? this.#load("start"));
    return Boolean(this.#outcome);
  }

  async #run() {
    if (this.#isRunning) return;
    const pauses = this.#pauses;
    const goesOn = () => pauses === this.#pauses;
    [this.#isRunning, this.#isResting, this.#news] = [true, false, ""];
    this.#draw();
    if (!(await this.#hasWorld()) && goesOn()) this.#pause();
    while (goesOn()) {
      const interval = 1000 / Number(part("speed", HTMLSelectElement).value);
      const due = new Promise((resolve) => setTimeout(resolve, interval));
      const outcome = await this.#change({ do: "step" });
      if (goesOn() && (!outcome || outcome.isIdle || outcome.hasHalted)) {
        if (outcome) this.#news = "";
        this.#pause();
        this.#isResting = Boolean(outcome);
      }
      await due;
    }
  }

  #pause() {
    this.#isRunning = this.#isResting = false;
    this.#pauses += 1;
    this.#draw();
  }

  /** Pauses, and makes a change that the user asked for. */
  async #changeByHand(/** @type {Change} */ change) {
    this.#news = "";
    this.#pause();
    if (await this.#hasWorld()) await this.#change(change);
  }

  /** Says whether the world has come back. */
  #stop(/** @type {string} */ news) {
    const replay = this.#world.stop();
    if (!this.#world.exists) this.#outcome = undefined;
    const back = this.#outcome ? ` The world is as it was, at tick ${this.#outcome.tick}.` : "";
    this.#news = news + (this.#loading ? " The script was not loaded." : "") + back;
    this.#pause();
    return replay.then(
      () => true,
      (error) => this.#recover(error),
    );
  }

  /**
   * It asks for no update, which may be the very thing that broke.
   * @param {unknown} error
   * @returns {undefined}
   */
  #recover(error) {
    if (error instanceof Stopped) return;
    this.#stop(`npc broke down, perhaps for lack of memory (${error}).`);
  }

  /** @param {"start" | "edit"} how */
  async #load(how) {
    this.#dropEdit();
    this.#options.onLoading(true);
    const loading = (this.#loading = this.#change({ do: how, project: this.#options.project() }));
    const outcome = await loading;
    if (this.#loading === loading) this.#loading = undefined;
    return outcome;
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
    setText("run", this.#isRunning ? "Pause" : "Run");
    setText("status", this.#status());
    setOn("stop", this.#isSlow);
    part("viewer", HTMLElement).hidden = !this.#outcome;
    part("no-world", HTMLElement).hidden = Boolean(this.#outcome);
    const consequence = this.#outcome
      ? "The script does not load, so the world keeps the last one that did."
      : "The script does not load.";
    setText("consequence", consequence);
    setText("error", this.#error);
    part("broken", HTMLElement).hidden = !this.#error;
  }

  #status() {
    const outcome = this.#outcome;
    if (this.#isSlow) return "Still working. Stop gives up.";
    if (!outcome) return this.#news || (this.#error ? "The script has an error." : "Loading…");
    if (outcome.hasHalted) return `The script halted on tick ${outcome.tick}.`;
    if (this.#error) return "Your edit has an error, and is not in.";
    if (this.#news) return this.#news;
    if (this.#isRunning) return "Running.";
    if (outcome.hasPlayer) return "Your turn: type at the prompt, or Run to watch.";
    return outcome.isIdle ? "Nothing more can happen." : "Paused.";
  }
}
