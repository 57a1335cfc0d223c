// The line to a live world: its updates, and the answers that the open tab needs.

/** @import { Character, Live, Requests } from "./protocol.js" */
/** @import { View } from "./view.js" */

/** How many NPCs are watched on opening. */
const FIRST_WATCHED = 8;
/** With more NPCs than this the map starts hidden, as their moves would soon fill the recording. */
const MOST_MAPPED = 500;
/** The names of the NPCs are asked for again after this many updates. */
const NAMES_EVERY = 20;
/** After this many milliseconds with no answer, the page says so. */
const PATIENCE = 3000;

/** The world has answered, and its answer is an error. */
class Refusal extends Error {
  /** @param {{error: string, code: string}} answer */
  constructor({ error, code }) {
    super(error);
    this.code = code;
  }
}

export class Connection {
  /** @type {Live} */
  live = { mayChange: false, watchesAll: true, watched: [], followed: [], holds: [], held: [] };
  /** @type {unknown} */
  cursor = undefined;
  /** Why the world cannot be reached. */
  trouble = "";
  /** @type {string[]} */
  npcs = [];
  namesAge = Infinity;
  hasOpened = false;
  /** How many updates in a row have had the same tick. */
  stillFor = 0;
  /** @type {{npc: string, answer: Character | string | null} | null} A string is an error, and null no such NPC. */
  character = null;
  /** @type {Promise<void> | null} */
  running = null;
  /** @type {Promise<void> | null} */
  waiting = null;

  /**
   * @param {View} view
   * @param {(request: object) => Promise<any>} send
   */
  constructor(view, send) {
    this.view = view;
    this.send = send;
  }

  /**
   * @template {keyof Requests} K
   * @param {K} name
   * @param {Requests[K][0]} fields
   * @returns {Promise<Requests[K][1]>}
   */
  async ask(name, fields) {
    const answer = await this.send({ ask: name, ...fields });
    if (typeof answer.error === "string") throw new Refusal(answer);
    return answer;
  }

  /**
   * Asks something for the user, and gives the answer or else the words of an error.
   * @template {keyof Requests} K
   * @param {K} name
   * @param {Requests[K][0]} fields
   */
  attempt(name, fields) {
    return this.ask(name, fields).catch(messageOf);
  }

  /**
   * Asks for a change, and gives the words and the code of an error. Both are empty if there is none.
   * @template {"watch" | "follow" | "hold" | "release"} K
   * @param {K} name
   * @param {Requests[K][0]} fields
   */
  async order(name, fields) {
    const outcome = await this.ask(name, fields).then(
      () => ({ message: "", code: "" }),
      (error) => ({ message: messageOf(error), code: error instanceof Refusal ? error.code : "" }),
    );
    await this.refresh();
    return outcome;
  }

  /**
   * One update is under way at a time. All who call meanwhile share the next.
   * @returns {Promise<void>}
   */
  refresh() {
    if (!this.running) return (this.running = this.update().finally(() => (this.running = null)));
    return (this.waiting ??= this.running.finally(() => (this.waiting = null)).then(() => this.refresh()));
  }

  async update() {
    const complain = () => {
      this.trouble ||= "The game is not answering. It may be busy, or stopped in a debugger.";
      this.view.draw();
    };
    // A host that can move the world has it in hand, and itself tells when it is busy.
    const timer = this.view.options.seek ? undefined : setTimeout(complain, PATIENCE);
    try {
      await this.takeUpdate();
      if (!this.live.watchesAll) await this.takeNames();
      await this.takeCharacter();
      this.trouble = "";
    } catch (error) {
      this.trouble = messageOf(error);
    }
    clearTimeout(timer);
    this.view.draw();
  }

  async takeUpdate() {
    const { view } = this;
    const { recording, live } = await this.ask("update", {
      cursor: this.cursor,
      withMap: this.hasOpened && view.showsMap,
    });
    this.stillFor = recording.now === view.recording.now ? this.stillFor + 1 : 0;
    [this.cursor, this.live] = [recording.cursor, live];
    view.take(recording);
  }

  async takeNames() {
    this.namesAge += 1;
    if (this.hasOpened && this.namesAge < NAMES_EVERY) return;
    [this.npcs, this.namesAge] = [await this.ask("npcs", {}), 0];
    if (this.hasOpened || this.npcs.length === 0) return;
    if (this.npcs.length > MOST_MAPPED) this.view.showsMap = false;
    for (const npc of this.live.watched.length > 0 ? [] : this.npcs.slice(0, FIRST_WATCHED)) {
      await this.attempt("watch", { npc, isOn: true });
    }
    this.hasOpened = true;
    await this.takeUpdate();
  }

  /** @returns {Promise<void>} */
  async takeCharacter(mayMoveOn = true) {
    const { npc, tab, isPresent } = this.view;
    if (npc === undefined || tab !== "Character" || !isPresent) return void (this.character = null);
    const answer = await this.ask("character", { npc }).catch((error) => {
      if (error instanceof Refusal) return error.code === "unknown-npc" ? null : error.message;
      throw error;
    });
    if (mayMoveOn && answer === null && (await this.moveOnFrom(npc))) return this.takeCharacter(false);
    this.character = { npc, answer };
  }

  /**
   * Chooses someone else in place of an NPC that has left, and says whether it did. One that the
   * user chose after it had left stays, as they want its past.
   * @param {string} npc
   */
  async moveOnFrom(npc) {
    const { view, character } = this;
    const wasHere = character?.npc === npc && character.answer instanceof Object;
    if (view.chosenNpc === npc && !wasHere && view.recording.families.has(npc)) return false;
    const present = await this.ask("npcs", {});
    if (present.length === 0 || view.npc !== npc) return false;
    view.chosenNpc = present.find((own) => view.recording.families.has(own)) ?? present[0];
    return true;
  }
}

/** @param {unknown} error */
function messageOf(error) {
  return (error instanceof Error && error.message) || "The world cannot be reached.";
}
