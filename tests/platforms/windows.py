"""Tries what only Windows needs: wildcards that no shell expands, paths with backslashes, and a
console whose colour must be switched on.

    windows.py WINE NPC.EXE
"""

import os
import pty
import re
import subprocess
import sys
import tempfile
from pathlib import Path

NPC = sys.argv[1:]


def prints(*arguments: str) -> str:
    ran = subprocess.run([*NPC, *arguments], capture_output=True, timeout=60, check=False)
    return (ran.stdout + ran.stderr).decode()


def on_console(*arguments: str) -> bytes:
    """What Wine's console passes on to a terminal."""
    child, terminal = pty.fork()
    if child == 0:
        os.execv(NPC[0], [*NPC, *arguments])
    shown = b""
    try:
        while piece := os.read(terminal, 4096):
            shown += piece
    except OSError:
        # This is how Linux says that the other end has closed.
        pass
    os.waitpid(child, 0)
    return shown


def expect(what: str, got: object, wanted: object) -> None:
    if got != wanted:
        sys.exit(f"windows: {what} gave {got!r}, and not {wanted!r}")


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    inn = Path("my inn [old]")
    inn.mkdir()
    (inn / "a.npc").write_bytes(b":- include(c).\r\n:- print(a).\r\n")
    (inn / "B.NPC").write_text(":- print(b).")
    (inn / "c.npc").write_text(":- print(c).")
    Path("broken.npc").write_text("oops(")

    expect("a folder", prints("run", "my inn [old]\\"), "bca")
    expect("a wildcard", prints("run", "my inn [old]\\b*.npc", "my inn [old]\\c.np?"), "bc")
    expect("a pipe", "\x1b" in prints("check", "broken.npc"), False)
    os.environ.pop("NO_COLOR", None)
    shown = on_console("check", "broken.npc")
    expect(f"a console ({shown[:200]!r})", bool(re.search(rb"\x1b\[[0-9;]*31m", shown)), True)
print("windows: ok")
