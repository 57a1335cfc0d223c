import type { Pointer, WorldFunction } from "./abi.js";
import { call, type Call } from "./call.js";
import { describe, NpcError, refuseOptions, whole, type Diagnostic } from "./errors.js";
import { takeEvents, type WorldEvent } from "./events.js";
import { Handle } from "./handle.js";
import { Handlers, Host, type Game, type Outcome } from "./host.js";
import { load, type Loader, type Script, type Settings } from "./loading.js";
import { currentLibrary } from "./module.js";
import { toExplanation, toQueue, toTicket } from "./records.js";
import type { Explanation, Plan, Queue, Ticket } from "./records.js";
import type { Contents } from "./room.js";
import { Snapshot } from "./snapshot.js";
import { refuseCode, toNumber, type Compound, type Term } from "./term.js";

const MOST_U32 = 2n ** 32n - 1n;

interface QueryOptions {
  /** Stop after this many answers. */
  readonly most?: number;
  /** Leave out what is hidden from this NPC. */
  readonly seenBy?: Term;
}

/** Scripts, the facts that they share, and the NPCs that live by them. */
export class World {
  readonly #handle: Handle;
  readonly #host: Host;
  /** Events wait here while `onError` runs, so that none is lost if it throws. */
  #events: WorldEvent[] = [];
  #isInUse = false;
  /** The world has gone back to a save, whose running actions have no handlers yet. */
  #isRestored = false;

  /** What is doubtful in the scripts that this world was loaded with. */
  readonly warnings: readonly Diagnostic[];

  private constructor(handle: Handle, handlers: Handlers, warnings: Diagnostic[]) {
    this.#handle = handle;
    this.#host = new Host(handle, handlers);
    this.warnings = warnings;
  }

  /** Loads one script or several. If they have errors, it rejects with an `NpcError`. */
  static async load(
    scripts: Script | readonly Script[],
    options: Settings & Game = {},
  ): Promise<World> {
    const { predicates, actions, onError, ...settings } = options;
    const handlers = new Handlers({ predicates, actions, onError }, Boolean(settings.strict));
    const library = await currentLibrary();
    const world = await load(library, scripts, settings, (io, build) => {
      const handle = new Handle(library, io.made(io.c.npc_builder_build(build())), "world");
      return new World(handle, handlers, io.diagnostics());
    });
    world.#checkHandlers();
    return world;
  }

  /** Loads more scripts into the running world, and gives their warnings. */
  async extend(scripts: Script | readonly Script[], loader?: Loader): Promise<Diagnostic[]> {
    const warnings = await load(this.#handle.library, scripts, { loader }, (io, build) =>
      io.notes(io.c.npc_world_extend(this.#handle.pointer, build())),
    );
    this.#checkHandlers();
    return warnings;
  }

  /** Cancels the running host actions, and gives the world's memory back. */
  free(): void {
    this.#refuseIfInUse();
    this.#handle.free();
    this.#host.cancelAll();
  }

  /** Gives each NPC a turn, within `budget` inferences if there is one. Returns what happened. */
  tick(budget?: number): WorldEvent[] {
    const work = budget === undefined ? 0n : whole("budget", budget, 1);
    if (this.#isRestored) {
      const tickets = this.tickets();
      this.#isRestored = false;
      if (this.#host.game) this.#host.takeUp(tickets);
    }
    this.#use((io, world) => io.check(io.c.npc_world_tick(world, this.#host.game, work)));
    return this.takeEvents();
  }

  /** The events that have been made since the last tick, which would come with the next. */
  takeEvents(): WorldEvent[] {
    this.#use((io, world) => {
      const events = takeEvents(io, world);
      this.#host.notice(events);
      this.#events = this.#events.concat(events);
    });
    return this.#events.splice(0);
  }

  /** The number of the last tick. */
  get now(): number {
    return this.#use((io, world) => io.count(io.c.npc_world_now(world)));
  }

  /** The inferences made so far, loading and queries included. */
  get work(): number {
    return this.#use((io, world) => io.count(io.c.npc_world_work(world)));
  }

  /** The inferences that the last tick made. */
  get tickWork(): number {
    return this.#use((io, world) => io.count(io.c.npc_world_tick_work(world)));
  }

  /** Whether further ticks would do nothing, unless the game changes something. */
  get isIdle(): boolean {
    return this.#send("npc_world_is_idle");
  }

  /** The NPCs whose turn a budget has put off. */
  missed(): Term[] {
    return this.#ask("npc_world_missed") as Term[];
  }

  /** The NPCs whose search for a plan a budget has paused. */
  searching(): Term[] {
    return this.#ask("npc_world_searching") as Term[];
  }

  /** Gives an NPC a turn once in this many ticks, or with 0, never. */
  setPace(npc: Term, ticks: number): void {
    const pace = Number(whole("ticks", ticks, 0, MOST_U32));
    this.#use((io, world) => io.check(io.c.npc_world_set_pace(world, io.term(npc), pace)));
  }

  /** Reads a term, with the scripts' operators. A player's text does not belong here. */
  parse(text: string): Term {
    return this.#use((io, world) => io.takeTerm(io.c.npc_world_parse(world, io.text(text))));
  }

  /** A term as `writeq/1` writes it, with the standard operators. A handler may call this. */
  write(term: Term): string {
    const write = (io: Call): string => io.takeText(io.c.npc_term_write(io.term(term)));
    return call(this.#handle.library, {}, write);
  }

  /** Adds a fact, unless it is there. */
  add(fact: Term): void {
    refuseCode(fact);
    this.#send("npc_world_add", fact);
  }

  /** Removes every fact that matches. */
  remove(pattern: Term): void {
    refuseCode(pattern);
    this.#send("npc_world_remove", pattern);
  }

  /** Puts `fact` in the place of those that match `pattern`. */
  replace(pattern: Term, fact: Term): void {
    refuseCode(pattern, fact);
    this.#send("npc_world_replace", pattern, fact);
  }

  /** Removes the matches of `removals` and adds `additions`: all of it, or on failure none. */
  change(removals: readonly Term[], additions: readonly Term[]): void {
    refuseCode(removals, additions);
    this.#send("npc_world_change", removals, additions);
  }

  /** Drops the kept answers of a `stable` host predicate that match. */
  invalidate(pattern: Term): void {
    refuseCode(pattern);
    this.#send("npc_world_invalidate", pattern);
  }

  /** The answers, each being `goal` with values for its variables. */
  query(goal: Compound, options?: QueryOptions): Compound[];
  query(goal: Term, options?: QueryOptions): Term[];
  query(goal: Term, { most, seenBy, ...unknown }: QueryOptions = {}): Term[] {
    refuseCode(goal);
    refuseOptions(unknown);
    const count = Number(whole("most", most ?? MOST_U32, 0, MOST_U32));
    return this.#use((io, world) =>
      io.takeList(
        io.c.npc_world_query(world, this.#host.game, io.term(goal), io.optional(seenBy), count),
      ),
    );
  }

  /** Whether `goal` has an answer. */
  holds(goal: Term): boolean {
    return this.query(goal, { most: 1 }).length > 0;
  }

  /** The value of a quantity such as `coins(abe)`, or of any arithmetic expression. */
  amount(expression: Term): number | bigint {
    refuseCode(expression);
    const value = this.#ask("npc_world_amount", expression);
    return typeof value === "bigint" ? value : toNumber(value);
  }

  /** What a character believes, oldest first, each as `believes(Who, Fact, Source, Date)`. */
  beliefs(who: Term): Compound[] {
    return this.#ask("npc_world_beliefs", who) as Compound[];
  }

  /** Does what `tell/3` does in a script, and says whether the hearer took the news. */
  tell(speaker: Term, hearer: Term, fact: Term): boolean {
    refuseCode(fact);
    return this.#use((io, world) => {
      const terms = [io.term(speaker), io.term(hearer), io.term(fact)] as const;
      return io.check(io.c.npc_world_tell(world, this.#host.game, ...terms));
    });
  }

  /** Drops the beliefs that match `pattern`, of each character that matches `who`. */
  forget(who: Term, pattern: Term): void {
    refuseCode(pattern);
    this.#send("npc_world_forget", who, pattern);
  }

  /** All that the scripts expect of the game, such as `event(noise/1)` and `fact(health/2)`. */
  expectations(): Compound[] {
    return this.#ask("npc_world_expectations") as Compound[];
  }

  /** The NPCs, in the order of their turns. */
  npcs(): Term[] {
    return this.#ask("npc_world_npcs") as Term[];
  }

  /** Adds an NPC, with a step or a list of steps of its own. */
  spawn(npc: Term, steps: Term = []): void {
    refuseCode(steps);
    this.#send("npc_world_spawn", npc, steps);
  }

  /** Removes an NPC, and says whether there was one. The next tick cancels its host actions. */
  despawn(npc: Term): boolean {
    return this.#send("npc_world_despawn", npc);
  }

  /** Moves an NPC, with its mind and its facts, and gives notes on what could not be kept. */
  moveNpc(npc: Term, to: World): Diagnostic[] {
    return this.#use((io, world) =>
      io.notes(io.c.npc_world_move_npc(world, io.term(npc), to.#handle.pointer)),
    );
  }

  /** Puts an event in an NPC's sensory buffer, or with `_` in every NPC's. */
  notify(npc: Term, event: Term): void {
    refuseCode(event);
    this.#send("npc_world_notify", npc, event);
  }

  /** Has an NPC run these steps before anything else. */
  order(npc: Term, steps: Term): void {
    refuseCode(steps);
    this.#send("npc_world_order", npc, steps);
  }

  /** An NPC's queues, the highest first. */
  queues(npc: Term): Queue[] {
    return (this.#ask("npc_world_queues", npc) as Term[]).map(toQueue);
  }

  /** Why an NPC is doing what it does. */
  why(npc: Term): Explanation {
    return toExplanation(this.#ask("npc_world_explain", npc));
  }

  /** Why an NPC is not following a goal, doing an action or making a condition true. */
  whyNot(npc: Term, thing: Term): Explanation {
    refuseCode(thing);
    return this.#use((io, world) => {
      const tree = io.c.npc_world_explain_not(world, this.#host.game, io.term(npc), io.term(thing));
      return toExplanation(io.takeTerm(tree));
    });
  }

  /** Finds an NPC's cheapest way to `goals` that keeps `protect` true, without performing it. */
  plan(npc: Term, goals: Term, protect: readonly Term[] = []): Plan {
    refuseCode(goals, protect);
    return this.#use((io, world) => {
      const [actions, cost] = [io.allocate(4), io.allocate(8)];
      const terms = [io.term(npc), io.term(goals), io.term(protect)] as const;
      if (!io.check(io.c.npc_world_plan(world, this.#host.game, ...terms, actions, cost))) {
        return { found: false, why: toExplanation(io.takeTerm(io.c.npc_last_explanation())) };
      }
      const list = io.takeList(io.library.view.getInt32(actions, true));
      return { found: true, actions: list, cost: io.library.view.getFloat64(cost, true) };
    });
  }

  /** Does an action for the player. If it is not possible, returns the reason. */
  perform(action: Term): Explanation | undefined {
    refuseCode(action);
    return this.#use((io, world) =>
      io.check(io.c.npc_world_perform(world, this.#host.game, io.term(action)))
        ? undefined
        : toExplanation(io.takeTerm(io.c.npc_last_explanation())),
    );
  }

  /** Whether the player's action is still under way. */
  get isPerforming(): boolean {
    return this.#send("npc_world_is_performing");
  }

  /** Ends a host action. A late or repeated call does nothing, and returns false. */
  finish(ticket: number, outcome?: Outcome): boolean {
    return this.#host.finish(ticket, outcome);
  }

  /** The host actions that the game has yet to finish, oldest first. */
  tickets(): Ticket[] {
    return (this.#ask("npc_world_tickets") as Term[]).map(toTicket);
  }

  /** Translates by a `.po` file, or with `null` no longer. Returns what is wrong with its entries. */
  setLanguage(file: { readonly name: string; readonly text: Contents } | null): Diagnostic[] {
    return this.#use((io, world) => {
      const [name, bytes] = file ? [io.text(file.name), io.contents(file.text)] : [0, [0, 0]];
      return io.notes(io.c.npc_world_set_language(world, name, ...(bytes as [Pointer, number])));
    });
  }

  /** All that has happened in the world, as JSON. The scripts are not in it. */
  save(): string {
    return this.#use((io, world) => io.takeText(io.c.npc_world_save(world)));
  }

  /** Goes on from a save, and gives notes on what could not be kept. */
  restore(save: string): Diagnostic[] {
    return this.#goBack((io, world) => io.notes(io.c.npc_world_restore(world, io.text(save))));
  }

  /** A quick copy of the state. */
  snapshot(): Snapshot {
    const pointer = this.#use((io, world) => io.made(io.c.npc_world_snapshot(world)));
    return new Snapshot(new Handle(this.#handle.library, pointer, "snapshot"));
  }

  /** As `restore`, from a snapshot. It also winds back the numbers of tickets. */
  rewind(snapshot: Snapshot): Diagnostic[] {
    const { handle } = snapshot;
    return this.#goBack((io, world) => io.notes(io.c.npc_world_rewind(world, handle.pointer)));
  }

  /** Takes the scripts of a newly loaded world, which is freed. Notes what could not be kept. */
  reload(edited: World): Diagnostic[] {
    if (!(edited instanceof World)) {
      const cure = "write reload(await World.load(...))";
      throw new TypeError(`reload needs a World, not ${describe(edited)}: ${cure}`);
    }
    const notes = this.#use((io, world) => {
      if (edited === this) throw new NpcError("a world cannot be reloaded from itself");
      edited.#refuseIfInUse();
      return io.notes(io.c.npc_world_reload(world, edited.#handle.take()));
    });
    edited.free();
    this.#checkHandlers();
    return notes;
  }

  /** A hash of all that decides how the world goes on, for peers in lockstep to compare. */
  checksum(): bigint {
    return this.#use((io, world) => {
      io.check(io.c.npc_world_checksum(world, io.library.cell));
      return io.library.view.getBigUint64(io.library.cell, true);
    });
  }

  #checkHandlers(): void {
    this.#host.expect(() => this.expectations());
  }

  #goBack(go: (io: Call, world: Pointer) => Diagnostic[]): Diagnostic[] {
    const notes = this.#use(go);
    this.#isRestored = true;
    this.#host.cancelAll();
    return notes;
  }

  /** Calls a function that takes terms and gives a status. */
  #send(name: WorldFunction, ...terms: Term[]): boolean {
    return this.#use((io, world) => io.check(io.withTerms(name, world, terms)));
  }

  /** Calls a function that takes terms and gives a term. */
  #ask(name: WorldFunction, ...terms: Term[]): Term {
    return this.#use((io, world) => io.takeTerm(io.withTerms(name, world, terms)));
  }

  #use<T>(body: (io: Call, world: Pointer) => T): T {
    const { library, pointer } = this.#handle;
    this.#refuseIfInUse();
    this.#isInUse = true;
    try {
      return call(library, this.#host, (io) => body(io, pointer));
    } finally {
      this.#isInUse = false;
      this.#host.reportErrors();
    }
  }

  #refuseIfInUse(): void {
    if (!this.#isInUse) return;
    throw new NpcError("a handler cannot call its own world: do it after an await, or the tick");
  }
}
