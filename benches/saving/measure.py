#!/usr/bin/env python3
"""Times loading, running, saving and restoring worlds of three sizes.

Usage: benches/saving/measure.py [path/to/npc]

Each figure is the least CPU time of three runs. Those for running, saving and restoring are what
the flag adds to a run that is otherwise the same.
"""

import os
import subprocess
import sys
import tempfile

NPC = sys.argv[1] if len(sys.argv) > 1 else "target/release/npc"
RUNS = 3

GUARDS = """
next(hall, yard).  next(yard, hall).
action move(Who) needs at(Who, From), next(From, To) causes not(at(Who, From)), at(Who, To) takes 2.
npc Guard when at(Guard, _) steps while(true, [do(move(Guard)), sleep(1)]).
"""


def script(npcs: int) -> str:
    """Ten facts for each NPC, and an action and a rule for every tenth."""
    lines = [GUARDS]
    lines += [f"at(guard({n}), hall)." for n in range(npcs)]
    lines += [f"stock(shop_{n // 9}, item_{n % 9}, {n})." for n in range(9 * npcs)]
    for n in range(npcs // 10):
        lines.append(f"ready_{n}(Who) :- at(Who, hall), not(done_{n}(Who)).")
        lines.append(f"action chore_{n}(Who) needs ready_{n}(Who) causes done_{n}(Who).")
    return "\n".join(lines)


def milliseconds(*arguments: str) -> float:
    def once() -> float:
        process = subprocess.Popen([NPC, "run", *arguments], stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"npc run {' '.join(arguments)} failed")
        return 1000 * (usage.ru_utime + usage.ru_stime)

    return min(once() for _ in range(RUNS))


print("| NPCs | Facts | Actions | Load | 10 ticks | Save | Restore | Size of the save |")
print("|--:|--:|--:|--:|--:|--:|--:|--:|")
with tempfile.TemporaryDirectory() as folder:
    source, save = os.path.join(folder, "world.npc"), os.path.join(folder, "world.json")
    for npcs in (1_000, 10_000, 100_000):
        with open(source, "w") as file:
            file.write(script(npcs))
        load = milliseconds(source, "--ticks", "0")
        run = milliseconds(source, "--ticks", "10")
        saving = milliseconds(source, "--ticks", "10", "--save", save) - run
        restoring = milliseconds(source, "--ticks", "0", "--load", save) - load
        times = " | ".join(f"{time:,.0f} ms" for time in (load, run - load, saving, restoring))
        print(f"| {npcs:,} | {10 * npcs:,} | {npcs // 10:,} | {times} | {os.path.getsize(save) / 1e6:.1f} MB |")
