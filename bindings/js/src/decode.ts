// Copies a term out of the library, without recursion, as terms can be a million deep.

import type { Pointer } from "./abi.js";
import type { Library } from "./library.js";
import type { Term } from "./term.js";

/** `NpcTermKind`. The last kind is a compound term. */
const [VARIABLE, INT, FLOAT, ATOM, STRING] = [0, 1, 2, 3, 4];
const LINK = "[|]";

export function decode(library: Library, root: Pointer): Term {
  return leaf(library, root) ?? new Decoder(library).run(root);
}

/** The value of any term but a compound one. */
function leaf(library: Library, term: Pointer): Term | undefined {
  const { c, cell } = library;
  switch (c.npc_term_kind(term)) {
    case VARIABLE:
      c.npc_term_int(term, cell);
      return { variable: library.view.getUint32(cell, true) };
    case INT: {
      c.npc_term_int(term, cell);
      const value = library.view.getBigInt64(cell, true);
      return Number.isSafeInteger(Number(value)) ? Number(value) : value;
    }
    case FLOAT: {
      c.npc_term_float(term, cell);
      const float = library.view.getFloat64(cell, true);
      return Number.isSafeInteger(float) ? { float } : float;
    }
    case ATOM: {
      const name = library.takeText(c.npc_term_text(term));
      return name === "[]" ? [] : name;
    }
    case STRING:
      return { string: library.takeText(c.npc_term_text(term)) };
    default:
      return undefined;
  }
}

class Decoder {
  /** Parts that have yet to be copied, each with the array and the index that it goes to. */
  readonly #tasks: [part: Pointer, into: Term[], index: number][] = [];

  constructor(private readonly library: Library) {}

  run(root: Pointer): Term {
    const result = this.#open(root);
    for (let task; (task = this.#tasks.pop());) {
      const [part, into, index] = task;
      into[index] = this.#open(part);
    }
    return result;
  }

  /** Copies the top of a compound term, and leaves its compound parts as tasks. */
  #open(term: Pointer): Term {
    const { c } = this.library;
    const [name, arity] = [this.library.takeText(c.npc_term_text(term)), c.npc_term_arity(term)];
    if (name === LINK && arity === 2) return this.#openList(term);
    const args: Term[] = [];
    for (let index = 0; index < arity; index++) this.#append(args, c.npc_term_arg(term, index));
    return { name, args };
  }

  #openList(list: Pointer): Term {
    const { library } = this;
    const items: Pointer[] = [];
    library.view.setInt32(library.cell, list, true);
    for (let item; (item = library.c.npc_list_next(library.cell));) items.push(item);
    const tail = library.view.getInt32(library.cell, true);

    const first: Term[] = [];
    if (Array.isArray(leaf(library, tail))) {
      for (const item of items) this.#append(first, item);
      return first;
    }
    // A list that does not end in `[]`, such as `[a|Rest]`, stays a chain of links.
    let args = first;
    for (const item of items) {
      if (args.length > 0) {
        const next: Term[] = [];
        args.push({ name: LINK, args: next });
        args = next;
      }
      this.#append(args, item);
    }
    this.#append(args, tail);
    return { name: LINK, args: first };
  }

  #append(into: Term[], part: Pointer): void {
    const value = leaf(this.library, part);
    if (value === undefined) this.#tasks.push([part, into, into.length]);
    into.push(value ?? 0);
  }
}
