"""Compare npc with SWI-Prolog, on the goals under goals/ and on seeded random ones.

A file of goals has each one on a line that starts with `?- `, and its outcome on the next.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROMPT = "?- "

ATOMS = ["a", "b", "foo", "[]", "{}", "!", ";", "+", "-", "*", "=", ":-", "\\+", "mod", "is", "->"]
ATOMS += ["dynamic", "@", "#", "é", "日本", "'A'", "'a b'", "''", "','", "'|'", "'it''s'"]
ATOMS += ["'\\n'", "'\\\\'", "'1'", "'_'", "'%'"]
LITERALS = ["0", "1", "-1", "42", "1.5", "-2.5", "1.0e20", "1.0e-7", "-0.0", "X", "Y", "Z"]
LITERALS += ['"s"', '""', '"a\\"b"']
PREFIX = ["-", "+", "\\", "\\+", ":-", "?-", "dynamic"]
INFIX = ["+", "-", "*", "/", "**", "^", "=", "<", "is", "mod", ":", ";", "->", ":-", "-->", "=.."]
INFIX += [">>", "rem", "@<", "','"]
UNARY = ["-", "abs", "sign", "\\", "round", "truncate", "floor", "ceiling", "float"]
BINARY = ["+", "-", "*", "/", "//", "mod", "rem", "div", "min", "max", "/\\", "\\/", "xor", "gcd"]


def random_term(rng: random.Random, depth: int) -> str:
    """A term in a form that leaves the reader no doubt: operators are written as names."""
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(rng.choice([ATOMS, LITERALS]))
    a, b = random_term(rng, depth - 1), random_term(rng, depth - 1)
    infix = f"{rng.choice(INFIX)}({a}, {b})"
    shapes = [f"{rng.choice(PREFIX)}({a})", f"f({a}, {b})", f"[{a}, {b}]", f"[{a}|{b}]"]
    return rng.choice([*shapes, f"{{}}({a})", infix, infix, infix])


def random_phrase(rng: random.Random, depth: int) -> str:
    """Operators and operands with few brackets, so that priorities decide what is read."""
    if depth == 0 or rng.random() < 0.2:
        return rng.choice([*LITERALS, "a", "b", "[]", "'A'"])
    a, b = random_phrase(rng, depth - 1), random_phrase(rng, depth - 1)
    infix = f"{a} {rng.choice(INFIX).strip(chr(39))} {b}"
    return rng.choice([f"- {a}", f"({a})", f"f({a})", f"[{a}]", f"{{{a}}}", infix, infix, infix])


def random_expression(rng: random.Random, depth: int) -> str:
    """An expression whose value stays well within 64 bits."""
    if depth == 0 or rng.random() < 0.2:
        return str(rng.randint(-40, 40) / 4 if rng.random() < 0.1 else rng.randint(-99, 99))
    a, b = random_expression(rng, depth - 1), random_expression(rng, depth - 1)
    return f"{rng.choice(UNARY)}({a})" if rng.random() < 0.25 else f"{rng.choice(BINARY)}({a}, {b})"


GENERATORS: dict[str, Callable[[random.Random], str]] = {
    "written terms": lambda rng: f"T = ({random_term(rng, 4)}).",
    "read terms": lambda rng: f"_T = ({random_phrase(rng, 3)}), write_canonical(_T).",
    # Which of two faults in one expression is met first is left open.
    "expressions": lambda rng: f"catch(X is {random_expression(rng, 3)}, error(_, _), fail).",
}


def outcomes(command: Callable[[list[str]], list[str]], goals: list[str]) -> list[str]:
    """The line that driver.pl prints for each goal, run in order in one process."""
    quoted = (goal.replace("\\", "\\\\").replace("'", "\\'") for goal in goals)
    with tempfile.TemporaryDirectory() as directory:
        program = Path(directory, "goals.pl")
        cases = "".join(f"case('{goal}').\n" for goal in quoted)
        program.write_text((HERE / "driver.pl").read_text("utf-8") + cases, "utf-8")
        done = subprocess.run(
            command([str(program)]),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, "LC_ALL": "C.UTF-8"},
            timeout=300,
            check=False,
        )
    lines = done.stdout.splitlines()
    if len(lines) != len(goals):
        sys.exit(f"{done.args[0]} gave {len(lines)} of {len(goals)} lines:\n{done.stderr}")
    return lines


def swipl(files: list[str]) -> list[str]:
    """The command that runs `main` in SWI-Prolog."""
    return ["swipl", "-q", "-f", "none", "-g", "main", "-t", "halt", *files]


def differences(name: str, goals: list[str], results: dict[str, list[str]]) -> int:
    """Print each goal whose outcomes are not all the same, and count them."""
    count = 0
    for goal, *lines in zip(goals, *results.values(), strict=True):
        if len(set(lines)) > 1:
            count += 1
            print(f"{PROMPT}{goal}")
            for source, line in zip(results, lines, strict=True):
                print(f"  {source:>8}: {line}")
    print(f"{name}: {len(goals) - count} of {len(goals)} agree")
    return count


def record(path: Path, answers: list[str]) -> None:
    """Put these outcomes under the goals of a file."""
    lines, remaining = [], iter(answers)
    for line in path.read_text("utf-8").splitlines():
        if line.startswith(PROMPT):
            lines += [line, next(remaining)]
        elif not line or line.startswith("%"):
            lines.append(line)
    path.write_text("\n".join(lines) + "\n", "utf-8")


def main() -> None:
    """Exit with 1 if the systems differ."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--npc", default="target/release/npc")
    parser.add_argument("--record", action="store_true", help="keep swipl's outcomes, and stop")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=3000, help="random goals of each kind")
    arguments = parser.parse_args()

    def npc(files: list[str]) -> list[str]:
        return [arguments.npc, "query", *files, "-g", "main"]

    paths = sorted((HERE / "goals").glob("*.txt"))
    if not paths:
        sys.exit(f"{HERE / 'goals'} holds no .txt file")
    count = 0
    for path in paths:
        lines = path.read_text("utf-8").splitlines()
        places = [index for index, line in enumerate(lines) if line.startswith(PROMPT)]
        goals = [lines[index].removeprefix(PROMPT) for index in places]
        results = {"swipl": outcomes(swipl, goals)}
        if arguments.record:
            record(path, results["swipl"])
            continue
        results |= {"npc": outcomes(npc, goals), "recorded": [lines[i + 1] for i in places]}
        count += differences(path.name, goals, results)
    for name, generate in {} if arguments.record else GENERATORS.items():
        rng = random.Random(arguments.seed)
        goals = [generate(rng) for _ in range(arguments.count)]
        results = {"swipl": outcomes(swipl, goals), "npc": outcomes(npc, goals)}
        count += differences(name, goals, results)
    sys.exit(1 if count else 0)


if __name__ == "__main__":
    main()
