#!/usr/bin/env python3
"""Run the Prolog benchmarks under npc and `swipl -O`, and print how their speeds compare.

Each program's output must be the same in both. Times are CPU times of the whole process, the
least of several runs. A ratio above 1 means that npc is faster.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
LOOP_STEPS = (1_000_000, 100_000_000)


@dataclass(frozen=True)
class Run:
    """What one process printed and used."""

    output: str
    seconds: float


def run(command: list[str]) -> Run:
    """Run a command to its end. It must succeed."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"failed with status {process.returncode}: {' '.join(command)}")
    return Run(output, usage.ru_utime + usage.ru_stime)


def race(npc: str, files: list[str], goal: str, runs: int) -> tuple[float, float]:
    """The best times of npc and of swipl, taken in turn so that both meet the same noise."""
    ours = [npc, "query", *files, "-g", goal]
    theirs = ["swipl", "-O", "-f", "none", "-g", goal, "-t", "halt", *files]
    pairs = [(run(ours), run(theirs)) for _ in range(runs)]
    if any(a.output != b.output for a, b in pairs):
        sys.exit(f"the two systems print different results for {files}")
    return min(a.seconds for a, _ in pairs), min(b.seconds for _, b in pairs)


def row(name: str, ours: float, theirs: float) -> None:
    """Print a row of the table."""
    print(f"| {name:<14} | {ours:7.3f} | {theirs:9.3f} | {theirs / ours:5.2f} |", flush=True)


def loop(npc: str, steps: int) -> None:
    """Print the time and peak memory of the loop that builds and drops terms."""
    # A child's peak counts the pages of the parent that forked it, and `time` has few.
    query = [npc, "query", str(HERE / "loop.pl"), "-g", f"main({steps})"]
    done = subprocess.run(["time", "-f", "%U %M", *query], capture_output=True, check=True)
    seconds, kibibytes = done.stderr.split()[-2:]
    print(f"loop of {steps:,} steps: {float(seconds):.2f} s, {int(kibibytes) / 1024:.1f} MiB")


def main() -> None:
    """Run the programs that the command line names, or all of them."""
    programs = {path.stem: path for path in sorted((HERE / "programs").glob("*.pl"))}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of: {', '.join(programs)}")
    parser.add_argument("--npc", default=str(HERE.parents[1] / "target/release/npc"))
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    for tool in (arguments.npc, "swipl", "time"):
        if shutil.which(tool) is None:
            sys.exit(f"{tool} is missing: run cargo build --release; install swi-prolog-nox, time")
    if unknown := [name for name in arguments.names if name not in programs]:
        parser.error(f"no such program: {', '.join(unknown)}")

    print("| program        | npc (s) | swipl (s) | ratio |\n|---|--:|--:|--:|")
    ratios = []
    for name in arguments.names or programs:
        ours, theirs = race(arguments.npc, [str(programs[name])], "main", arguments.runs)
        row(name, ours, theirs)
        ratios.append(theirs / ours)
    print(f"\ngeometric mean {statistics.geometric_mean(ratios):.2f}, lowest {min(ratios):.2f}")
    if not arguments.names:
        ours, theirs = race(arguments.npc, [], "true", 10 * arguments.runs)
        print(f"start-up: npc {ours * 1000:.1f} ms, swipl {theirs * 1000:.1f} ms")
        for steps in LOOP_STEPS:
            loop(arguments.npc, steps)


if __name__ == "__main__":
    main()
