import { describe } from "./errors.js";

/**
 * A value of the language. A JavaScript string is an atom, and an array is a list. A number is an
 * integer if it is a safe integer, and otherwise a float. Larger integers are bigints.
 */
export type Term =
  | string
  | number
  | bigint
  | readonly Term[]
  | Compound
  /** A float that is a whole number, such as `1.0`. */
  | { readonly float: number }
  /** A string, such as `"Good day"`. */
  | { readonly string: string }
  /** Within one term, variables with the same name or number are the same. */
  | { readonly variable: string | number };

/** A name with arguments, such as `at(ash, gate)`. */
export interface Compound {
  readonly name: string;
  readonly args: readonly Term[];
}

/** A variable that matches anything, and is a new one in each place. */
export const _: Term = Object.freeze({ variable: "_" });

/** `term("at", "ash", "gate")` is `at(ash, gate)`. No text in it is read as code. */
export function term(name: string, ...args: Term[]): Compound {
  return { name, args };
}

/** Whether this is a compound term, and if `name` is given, one with that name. */
export function isCompound(value: Term | undefined, name?: string): value is Compound {
  return typeof value === "object" && "args" in value && (name ?? value.name) === value.name;
}

/** The value of an integer or a float, in any of their forms. A bigint is rounded. */
export function toNumber(value: Term | undefined): number {
  if (typeof value === "number" || typeof value === "bigint") return Number(value);
  if (typeof value === "object" && "float" in value) return value.float;
  throw new TypeError(`expected a number, not ${describe(value)}`);
}

/** For a fact, a goal, an event, a step or a list of them, where text with a bracket is a slip. */
export function refuseCode(...values: Term[]): void {
  for (const value of values) {
    for (const item of Array.isArray(value) ? (value as Term[]) : [value]) {
      if (typeof item !== "string" || !item.includes("(")) continue;
      throw new TypeError(
        `the text ${describe(item)} is not read as code: use world.parse() or term()`,
      );
    }
  }
}
