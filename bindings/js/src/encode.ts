// Copies a term into the library, without recursion, as terms can be a million deep.

import type { Pointer } from "./abi.js";
import { describe } from "./errors.js";
import type { Library } from "./library.js";
import { Room } from "./room.js";

const MOST_VARIABLES = 2 ** 16;

/** A part is copied each time that it appears, so a few shared ones can make a vast term. */
const MOST_PARTS = 2 ** 22;

/** A list or a compound term whose parts are being copied. */
interface Open {
  value: object;
  name: string | undefined;
  parts: readonly unknown[];
  /** Where its parts begin among the finished terms. */
  base: number;
}

/** Makes a term that the caller must free. */
export function encode(library: Library, value: unknown): Pointer {
  const encoder = new Encoder(library);
  try {
    return encoder.run(value);
  } finally {
    encoder.free();
  }
}

class Encoder {
  readonly #room: Room;
  readonly #open: Open[] = [];
  readonly #finished: Pointer[] = [];
  #variables: Map<unknown, number> | undefined;
  #parts = 0;

  constructor(private readonly library: Library) {
    this.#room = new Room(library);
  }

  run(root: unknown): Pointer {
    this.#visit(root);
    for (let top; (top = this.#open.at(-1));) {
      const next = this.#finished.length - top.base;
      if (next < top.parts.length) this.#visit(top.parts[next]);
      else this.#close(top);
    }
    return this.#finished.pop() ?? 0;
  }

  free(): void {
    for (const term of this.#finished) this.library.c.npc_term_free(term);
    this.#room.free();
  }

  #visit(value: unknown): void {
    if (Array.isArray(value)) return this.#enter(value, undefined, value);
    const { name, args } = (value ?? {}) as Record<string, unknown>;
    if (typeof name === "string" && Array.isArray(args)) {
      return this.#enter(value as object, name, args);
    }
    this.#finished.push(this.#leaf(value));
  }

  #enter(value: object, name: string | undefined, parts: readonly unknown[]): void {
    // On a path that goes round a cycle, some value is sooner or later the one half-way up.
    if (value === this.#open[this.#open.length >> 1]?.value) {
      throw new TypeError("a term cannot contain itself");
    }
    this.#parts += parts.length;
    if (this.#parts > MOST_PARTS) throw new RangeError(`a term has over ${MOST_PARTS} parts`);
    this.#open.push({ value, name, parts, base: this.#finished.length });
  }

  #close({ name, base }: Open): void {
    const { c } = this.library;
    const text = name === undefined ? 0 : this.#room.text(name);
    const count = this.#finished.length - base;
    const parts = this.#room.allocate(4 * count);
    const { view } = this.library;
    this.#finished.splice(base).forEach((part, at) => view.setInt32(parts + 4 * at, part, true));
    const term = text ? c.npc_compound(text, parts, count) : c.npc_list(parts, count);
    this.#finished.push(term);
    this.#room.free();
    this.#open.pop();
  }

  #leaf(value: unknown): Pointer {
    const { c } = this.library;
    if (typeof value === "string") return c.npc_atom(this.#room.text(value));
    if (typeof value === "number") {
      return Number.isSafeInteger(value) ? c.npc_int(BigInt(value)) : this.#float(value);
    }
    if (typeof value === "bigint") {
      if (BigInt.asIntN(64, value) !== value) throw new RangeError(`${value} needs over 64 bits`);
      return c.npc_int(value);
    }
    const { float, string, variable } = (value ?? {}) as Record<string, unknown>;
    if (typeof float === "number") return this.#float(float);
    if (typeof string === "string") return c.npc_string(this.#room.text(string));
    if (typeof variable === "string" || typeof variable === "number") {
      return this.#variable(variable === "_" ? Symbol() : variable);
    }
    throw new TypeError(`expected a term${this.#place()}, not ${describe(value)}`);
  }

  #place(): string {
    const parent = this.#open.at(-1);
    if (!parent) return "";
    const number = this.#finished.length - parent.base + 1;
    if (parent.name === undefined) return ` as item ${number} of a list`;
    return ` as argument ${number} of ${parent.name}`;
  }

  #float(value: number): Pointer {
    if (!Number.isFinite(value)) throw new RangeError(`a term cannot hold ${value}`);
    return this.library.c.npc_float(value);
  }

  #variable(name: unknown): Pointer {
    const variables = (this.#variables ??= new Map<unknown, number>());
    const number = variables.get(name) ?? variables.size;
    if (number >= MOST_VARIABLES) {
      throw new RangeError(`a term cannot have more than ${MOST_VARIABLES} variables`);
    }
    variables.set(name, number);
    return this.library.c.npc_variable(number);
  }
}
