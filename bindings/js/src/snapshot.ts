import { call } from "./call.js";
import type { Handle } from "./handle.js";

/** A world as it was between two ticks. It never changes, and may outlive its world. */
export class Snapshot {
  /** @internal */
  readonly handle: Handle;

  /** @internal */
  constructor(handle: Handle) {
    this.handle = handle;
  }

  /** The text that `World.save` would have given. */
  save(): string {
    const { library, pointer } = this.handle;
    return call(library, {}, (io) => io.takeText(io.c.npc_snapshot_save(pointer)));
  }

  /** Gives its memory back now, and not when the garbage collector finds it. */
  free(): void {
    this.handle.free();
  }
}
