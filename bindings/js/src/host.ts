// The game's side of a world: its handlers, and the host actions that are running.

import type { Callbacks, Pointer } from "./abi.js";
import { call, type Call } from "./call.js";
import { decode } from "./decode.js";
import { encode } from "./encode.js";
import { describe, NpcError, reasonOf, whole } from "./errors.js";
import type { WorldEvent } from "./events.js";
import type { Handle } from "./handle.js";
import { fields, type Ticket } from "./records.js";
import { isCompound, type Compound, type Term } from "./term.js";

/**
 * Answers a host predicate. It returns whether the goal holds as it was asked, or one array of
 * arguments for each answer. Answers that do not match the goal are ignored.
 */
export type Predicate = (args: readonly Term[]) => boolean | readonly (readonly Term[])[];

/**
 * How a host action ended. Nothing or `true` is success, and `false` is failure. `result` is the
 * action with values for its variables, and `failure` is a reason.
 */
export type Outcome = undefined | boolean | { result: Term } | { failure: string };

/** An action's handler returns this to say that the game will call `World.finish`. */
export const RUNNING: unique symbol = Symbol("running");

export interface ActionContext {
  /** Aborted when the action is no longer wanted. Its outcome is then ignored. */
  readonly signal: AbortSignal;
  /** The number of this run of the action, for `World.finish`. A save keeps it. */
  readonly ticket: number;
  /** The action was already running in the save or the snapshot that the world has gone back to. */
  readonly restored: boolean;
}

/** Starts a host action, which runs until it has an outcome. */
export type Action = (
  args: readonly Term[],
  context: ActionContext,
) => Outcome | void | PromiseLike<Outcome | void> | typeof RUNNING;

/** The handlers, by names such as `"sees/2"`. With `null`, the script stands in for the game. */
export interface Game {
  readonly predicates?: Readonly<Record<string, Predicate | null>>;
  readonly actions?: Readonly<Record<string, Action | null>>;
  /** Hears of a handler that threw, is missing or is undeclared. By default, `console.error`. */
  readonly onError?: (error: unknown) => void;
}

function asCall(term: Term): Compound & { key: string } {
  const { name, args } = isCompound(term) ? term : { name: term as string, args: [] };
  return { name, args, key: `${name}/${args.length}` };
}

function table<T>(handlers: Readonly<Record<string, T>> = {}): Map<string, T> {
  for (const [key, handler] of Object.entries(handlers)) {
    if (!/\/\d+$/.test(key)) throw new TypeError(`${key} needs its arity, as in "${key}/2"`);
    if (handler !== null && typeof handler !== "function") {
      throw new TypeError(`${key} must be a function or null, not ${describe(handler)}`);
    }
  }
  return new Map(Object.entries(handlers));
}

/** Says what is wrong with a predicate's answer. The usual slip is one pair of brackets too few. */
function badAnswer(key: string, arity: number, given: unknown): TypeError {
  const wanted = `${key} must return true, false or an array of answers`;
  const each = `each an array of ${arity} argument${arity === 1 ? "" : "s"}`;
  const items: unknown[] = Array.isArray(given) ? given : [];
  if (items.length > 0 && items.length <= 9 && !items.some((item) => typeof item === "object")) {
    const shown = items.map(describe);
    const cure = `[[${shown.join(arity === 1 ? "], [" : ", ")}]]`;
    if (arity === 1 || arity === items.length) {
      return new TypeError(`${wanted}, ${each}. Return ${cure}, not [${shown.join(", ")}]`);
    }
  }
  const found = Array.isArray(given) ? "an answer of another shape" : describe(given);
  return new TypeError(`${wanted}, ${each}. It gave ${found}`);
}

function undeclared(kind: string, key: string): NpcError {
  const cure = `add \`:- ${kind}(${key}).\` to the scripts`;
  return new NpcError(`the handler for ${key} is never called: ${cure}`);
}

export class Handlers {
  readonly predicates: Map<string, Predicate | null>;
  readonly actions: Map<string, Action | null>;
  readonly onError: (error: unknown) => void;
  /** With no handlers at all, the scripts stand in for the whole game. */
  readonly isGiven: boolean;

  constructor(
    { predicates, actions, onError = console.error }: Game,
    readonly isStrict: boolean,
  ) {
    this.predicates = table(predicates);
    this.actions = table(actions);
    this.onError = onError;
    this.isGiven = predicates !== undefined || actions !== undefined;
  }
}

export class Host implements Callbacks {
  readonly #running = new Map<number, AbortController>();
  /** What handlers have thrown. It waits here until WebAssembly is off the stack. */
  readonly #errors: unknown[] = [];
  /** The actions that have a handler but no declaration, and that have yet to be reported. */
  #undeclared = new Set<string>();

  constructor(
    private readonly world: Handle,
    private readonly handlers: Handlers,
  ) {}

  /** The `NpcGame` to pass to the library. */
  get game(): Pointer {
    return this.handlers.isGiven ? this.world.library.game : 0;
  }

  provides(name: string, arity: number): boolean {
    const key = `${name}/${arity}`;
    return Boolean(this.handlers.predicates.get(key) ?? this.handlers.actions.get(key));
  }

  answer(goal: Pointer, answers: Pointer): void {
    const { library } = this.world;
    try {
      const { name, args, key } = asCall(decode(library, goal));
      const given: unknown = this.handlers.predicates.get(key)?.(args);
      const rows = typeof given === "boolean" ? (given ? [args] : []) : given;
      const isRow = (row: unknown): boolean => Array.isArray(row) && row.length === args.length;
      if (!Array.isArray(rows) || !rows.every(isRow)) throw badAnswer(key, args.length, given);
      for (const row of rows as unknown[]) {
        library.c.npc_answers_add(answers, encode(library, { name, args: row }));
      }
    } catch (error) {
      this.#errors.push(error);
    }
  }

  start(ticket: number, action: Pointer): void {
    this.#attempt(ticket, () => this.#begin(ticket, decode(this.world.library, action), false));
  }

  cancel(ticket: number): void {
    const controller = this.#running.get(ticket);
    this.#running.delete(ticket);
    controller?.abort();
  }

  cancelAll(): void {
    for (const ticket of [...this.#running.keys()]) this.cancel(ticket);
  }

  /** Starts the handlers of the actions that a save had running. */
  takeUp(tickets: readonly Ticket[]): void {
    for (const { ticket, action } of tickets) {
      if (this.#running.has(ticket)) continue;
      this.#attempt(ticket, () => this.#begin(ticket, action, true));
    }
  }

  #begin(ticket: number, action: Term, restored: boolean): void {
    const { args, key } = asCall(action);
    const handler = this.handlers.actions.get(key);
    if (!handler) throw new NpcError(`the game has no handler for the action ${key}`);
    const controller = new AbortController();
    this.#running.set(ticket, controller);
    const outcome = handler(args, { signal: controller.signal, ticket, restored });
    if (outcome === RUNNING) return;
    if (typeof outcome !== "object" || outcome === null || !("then" in outcome)) {
      return void this.finish(ticket, outcome as Outcome);
    }
    const settle = (ending: () => unknown): void => {
      // After a rewind, the same ticket may belong to another action.
      if (this.#running.get(ticket) !== controller) return;
      this.#attempt(ticket, ending);
      this.reportErrors();
    };
    Promise.resolve(outcome).then(
      (value) => settle(() => this.finish(ticket, value as Outcome)),
      (error: unknown) =>
        settle(() => {
          throw error;
        }),
    );
  }

  /** If `step` throws, the action fails. */
  #attempt(ticket: number, step: () => unknown): void {
    try {
      step();
    } catch (error) {
      this.#errors.push(error);
      try {
        this.finish(ticket, { failure: reasonOf(error) });
      } catch {
        // The message is not text that the library can hold, or the library has crashed.
        if (!this.world.library.crash) this.finish(ticket, false);
      }
    }
  }

  finish(ticket: number, outcome: Outcome): boolean {
    const [world, number] = [this.world.pointer, whole("ticket", ticket)];
    const report = (io: Call): number => {
      if (outcome === undefined || typeof outcome === "boolean") {
        return io.c.npc_world_finish(world, number, outcome ?? true);
      }
      const { result, failure } = (outcome ?? {}) as { result?: Term; failure?: string };
      if ((result === undefined) === (failure === undefined)) {
        const wanted = "nothing, true, false, {result} or {failure}";
        throw new TypeError(`an action must end with ${wanted}, not ${describe(outcome)}`);
      }
      const reason = failure === undefined ? 0 : io.text(failure);
      return io.c.npc_world_finish_with(world, number, io.optional(result), reason);
    };
    const wasRunning = call(this.world.library, this, (io) => io.check(report(io)));
    // If it was not, the world may yet cancel it, and its handler must hear of that.
    if (wasRunning) this.#running.delete(ticket);
    return wasRunning;
  }

  /** Reports each handler that is missing, and in a strict world each that is not declared. */
  expect(expectations: () => readonly Term[]): void {
    if (!this.handlers.isGiven) return;
    const { predicates, actions, isStrict } = this.handlers;
    const given = (handlers: Map<string, unknown>): Set<string> =>
      new Set([...handlers.keys()].filter((key) => handlers.get(key)));
    const spare = { host_predicate: given(predicates), host_action: given(actions) };
    for (const expectation of expectations()) {
      const kind = (expectation as Compound).name;
      if (kind !== "host_predicate" && kind !== "host_action") continue;
      const key = fields<[string, number]>(fields<[Term]>(expectation)[0]).join("/");
      spare[kind].delete(key);
      if ((kind === "host_action" ? actions : predicates).has(key)) continue;
      const message = `the game has no handler for ${kind}(${key}), so the script stands in`;
      this.#errors.push(new NpcError(`${message}. If that is meant, give it the handler null.`));
    }
    // A game may share its handlers among levels, so only a strict world objects to spare ones.
    if (isStrict) {
      for (const [kind, keys] of Object.entries(spare)) {
        for (const key of keys) this.#errors.push(undeclared(kind, key));
      }
    } else {
      this.#undeclared = spare.host_action;
    }
    this.reportErrors();
  }

  /** Reports each action that the scripts have run by themselves although it has a handler. */
  notice(events: readonly WorldEvent[]): void {
    if (this.#undeclared.size === 0) return;
    for (const event of events) {
      if (event.kind !== "action_started" && event.kind !== "action_done") continue;
      const { key } = asCall(event.subject);
      if (this.#undeclared.delete(key)) this.#errors.push(undeclared("host_action", key));
    }
  }

  reportErrors(): void {
    while (this.#errors.length > 0) this.handlers.onError.call(undefined, this.#errors.shift());
  }
}
