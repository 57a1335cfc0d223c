/** A place in a script. Lines and columns count from 1. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** An error, a warning or a note about a script or a save. */
export interface Diagnostic {
  readonly severity: "error" | "warning" | "note";
  /** A name for the kind of fault, which later versions keep. */
  readonly code: string;
  readonly message: string;
  readonly help: string | undefined;
  readonly place: Place | undefined;
}

/** A call that the library refused. The message has every place and help. */
export class NpcError extends Error {
  override readonly name = "NpcError";

  constructor(
    message: string,
    readonly diagnostics: readonly Diagnostic[] = [],
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Names a value of the wrong kind, for a message. */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Promise) return "a promise";
  if (Array.isArray(value)) return `an array of ${value.length}`;
  return `an object with the keys {${Object.keys(value).slice(0, 5).join(", ")}}`;
}

/** WebAssembly would round or wrap a bad number in silence. */
export function whole(name: string, value: unknown, least = 0, most = 2n ** 64n - 1n): bigint {
  if (typeof value === "bigint" || Number.isSafeInteger(value)) {
    const number = BigInt(value as number | bigint);
    if (number >= least && number <= most) return number;
  }
  throw new RangeError(
    `${name} must be a whole number from ${least} to ${most}, not ${describe(value)}`,
  );
}

/** A misspelt option would otherwise do nothing. */
export function refuseOptions(unknown: object): void {
  const [name] = Object.keys(unknown);
  if (name !== undefined) throw new TypeError(`there is no option called ${name}`);
}

/** What a thrown value has to say. */
export function reasonOf(thrown: unknown): string {
  if (thrown instanceof Error) return thrown.message;
  return typeof thrown === "string" ? thrown : describe(thrown);
}
