"""Runs the examples, the scenarios and the workloads on each platform, with and without a budget,
and compares what they write with this machine's, byte for byte.

    compare.py NPC PLATFORM=COMMAND...

Each COMMAND stands for `npc`. That of the platform `wasm` has only `run`, and writes only files.
"""

import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

# For each folder of scripts, the options of its runs.
FOLDERS = {
    "examples": "--ticks 150 --seed 7",
    "bindings/sample": "--ticks 40",
    "tests/scenarios": "--ticks 100",
    "tests/platforms": "--ticks 60 --max-memory 1000000",
    "benches/games/workloads": "--ticks 8",
}
BUDGETS = ["", "--budget 300", "--budget 20000"]
SAVE, EVENTS = "save.json", "events.jsonl"


class Case(NamedTuple):
    arguments: list[str]
    typed: bytes = b""
    writes_files: bool = True


def cases() -> Iterator[Case]:
    for folder, options in FOLDERS.items():
        scripts = sorted(Path(folder).rglob("*.npc"))
        if not scripts:
            sys.exit(f"there are no scripts in {folder}")
        for script in scripts:
            for budget in BUDGETS:
                yield Case(["run", str(script), *options.split(), *budget.split()])
            # A scenario also has a command of its own, which may be `plan` or `play`.
            for line in re.findall(r"^% run: npc (.*)$", script.read_text(), re.MULTILINE):
                if folder == "tests/scenarios":
                    command, *rest = shlex.split(line)
                    keys = script.with_suffix(".in")
                    typed = keys.read_bytes() if keys.exists() else b""
                    yield Case([command, str(script), *rest], typed, writes_files=False)


def outputs(command: list[str], case: Case) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        files = ["--save", f"{folder}/{SAVE}", "--events", f"{folder}/{EVENTS}"]
        arguments = command + case.arguments + (files if case.writes_files else [])
        ran = subprocess.run(
            arguments, input=case.typed, capture_output=True, timeout=900, check=False
        )
        written = {file.name: file.read_bytes() for file in Path(folder).iterdir()}
    # On a busy machine, Wine now and then complains by itself as a program ends, maybe cut short.
    errors = re.sub(rb"(?m)^wine client error:.*\n?", b"", ran.stderr)
    return written | {"stdout": ran.stdout, "stderr": errors, "status": b"%d" % ran.returncode}


def first_difference(wanted: bytes, got: bytes) -> str:
    pairs = enumerate(zip(wanted, got))
    at = next((index for index, (a, b) in pairs if a != b), min(len(wanted), len(got)))
    start = max(0, at - 100)
    return f"at byte {at}\n  wanted {wanted[start : at + 100]!r}\n  got    {got[start : at + 100]!r}"


def compare(native: str, platforms: dict[str, str], case: Case) -> tuple[int, list[str]]:
    """Gives the number of saves compared, and the differences."""
    wanted, saves, faults = outputs([native], case), 0, []
    for platform, command in platforms.items():
        if platform == "wasm" and not case.writes_files:
            continue
        got = outputs(shlex.split(command), case)
        saves += SAVE in got
        for name in [SAVE, EVENTS] + ([] if platform == "wasm" else ["stdout", "stderr", "status"]):
            one, other = wanted.get(name, b""), got.get(name, b"")
            if one != other:
                place = f"{platform}: {name} of {shlex.join(case.arguments)}"
                faults.append(f"{place} differs {first_difference(one, other)}")
    return saves, faults


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    native, platforms = sys.argv[1], dict(pair.split("=", 1) for pair in sys.argv[2:])
    every, saves, differences = list(cases()), 0, 0
    with ThreadPoolExecutor(2) as pool:
        for count, faults in pool.map(lambda case: compare(native, platforms, case), every):
            saves, differences = saves + count, differences + len(faults)
            for fault in faults:
                print(fault, flush=True)
    print(f"{len(every)} runs on {', '.join(platforms)}: {saves} saves, {differences} differences")
    sys.exit(differences > 0 or saves == 0)


if __name__ == "__main__":
    main()
