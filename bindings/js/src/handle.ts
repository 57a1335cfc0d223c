import type { Pointer } from "./abi.js";
import { NpcError } from "./errors.js";
import type { Library } from "./library.js";

const forgotten = new FinalizationRegistry<() => void>((release) => release());

/** A world or a snapshot in the library. If the game forgets it, it is freed in the end. */
export class Handle {
  #pointer: Pointer;

  constructor(
    readonly library: Library,
    pointer: Pointer,
    private readonly kind: "world" | "snapshot",
  ) {
    this.#pointer = pointer;
    forgotten.register(this, () => library.crash ?? library.c[`npc_${kind}_free`](pointer), this);
  }

  get pointer(): Pointer {
    if (this.library.crash) throw this.library.crash;
    if (this.#pointer === 0) throw new NpcError(`this ${this.kind} has been freed`);
    return this.#pointer;
  }

  /** Gives up the pointer, which the caller is about to pass on. */
  take(): Pointer {
    const { pointer } = this;
    forgotten.unregister(this);
    this.#pointer = 0;
    return pointer;
  }

  free(): void {
    if (this.#pointer && !this.library.crash) this.library.c[`npc_${this.kind}_free`](this.take());
  }
}
