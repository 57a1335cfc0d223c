// One call of the C API: its arguments, its results and its errors.

import type { Callbacks, Exports, Pointer, Status, WorldFunction } from "./abi.js";
import { decode } from "./decode.js";
import { encode } from "./encode.js";
import { NpcError, type Diagnostic } from "./errors.js";
import type { Library } from "./library.js";
import { toDiagnostic } from "./records.js";
import { Room } from "./room.js";
import type { Term } from "./term.js";

/** Runs `body` with these callbacks, and then frees the arguments that it made. */
export function call<T>(library: Library, callbacks: Callbacks, body: (io: Call) => T): T {
  // A callback of one world may call another.
  const [io, outer] = [new Call(library), library.callbacks];
  library.callbacks = callbacks;
  try {
    return body(io);
  } finally {
    library.callbacks = outer;
    io.free();
  }
}

export class Call extends Room {
  readonly #terms: Pointer[] = [];

  get c(): Exports {
    return this.library.c;
  }

  term(value: Term): Pointer {
    const term = encode(this.library, value);
    this.#terms.push(term);
    return term;
  }

  optional(value: Term | undefined): Pointer {
    return value === undefined ? 0 : this.term(value);
  }

  withTerms(name: WorldFunction, world: Pointer, terms: readonly Term[]): number {
    const c = this.c as unknown as Record<WorldFunction, (...args: Pointer[]) => number>;
    return c[name](world, ...terms.map((value) => this.term(value)));
  }

  /** Whether the answer is yes. It throws if the call failed. */
  check(status: Status): boolean {
    if (status < 0) throw this.failure();
    return status > 0;
  }

  /** As `check`, and gives the warnings or notes that the call left. */
  notes(status: Status): Diagnostic[] {
    this.check(status);
    return this.diagnostics();
  }

  count(count: bigint): number {
    if (count < 0) throw this.failure();
    return Number(count);
  }

  made(pointer: Pointer): Pointer {
    if (pointer === 0) throw this.failure();
    return pointer;
  }

  takeTerm(pointer: Pointer): Term {
    this.#terms.push(this.made(pointer));
    return decode(this.library, pointer);
  }

  takeList(pointer: Pointer): Term[] {
    return this.takeTerm(pointer) as Term[];
  }

  takeText(pointer: Pointer): string {
    return this.library.takeText(this.made(pointer));
  }

  diagnostics(): Diagnostic[] {
    return this.takeList(this.c.npc_last_diagnostics()).map(toDiagnostic);
  }

  failure(): NpcError {
    return new NpcError(this.takeText(this.c.npc_last_message()).trimEnd(), this.diagnostics());
  }

  override free(): void {
    for (const term of this.#terms) this.c.npc_term_free(term);
    super.free();
  }
}
