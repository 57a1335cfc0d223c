"""What an inspector costs: the processor time of one run with it, beside the same run without.

    python3 benches/inspector.py target/release/npc
"""

import http.client
import json
import os
import re
import select
import signal
import subprocess
import sys
from collections.abc import Callable
from typing import Any

RUN = ["run", "benches/games/workloads/sentries.npc", "--ticks", "3000", "--delay", "0"]
ROUNDS = 3


def ask(address: re.Match[str], request: dict[str, object]) -> Any:
    connection = http.client.HTTPConnection(address[1])
    connection.request("POST", f"{address[2]}ask", json.dumps(request))
    return json.load(connection.getresponse())


def seconds(options: list[str], watched: int = 0, followed: str = "") -> float:
    """With an inspector, it asks for news four times a second, as the page does."""
    pipe, null = subprocess.PIPE, subprocess.DEVNULL
    run = subprocess.Popen([sys.argv[1], *RUN, *options], stdout=null, stderr=pipe, text=True)
    assert run.stderr
    if "--inspect" in options:
        address = re.search(r"http://(.*?)(/.*)", run.stderr.readline())
        assert address
        for npc in ask(address, {"ask": "npcs"})[:watched]:
            assert ask(address, {"ask": "watch", "npc": npc, "isOn": True}) == {}
        if followed:
            assert ask(address, {"ask": "follow", "pattern": followed, "isOn": True}) == {}
        cursor = None
        # The next line says that the run is over.
        while not select.select([run.stderr], [], [], 0.25)[0]:
            cursor = ask(address, {"ask": "update", "cursor": cursor})["recording"]["cursor"]
        assert "the run is over" in run.stderr.readline()
        os.kill(run.pid, signal.SIGINT)
    usage = os.wait4(run.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime


CASES: dict[str, Callable[[], float]] = {
    "no inspector": lambda: seconds([]),
    "nobody watched": lambda: seconds(["--inspect"]),
    "8 watched": lambda: seconds(["--inspect"], 8),
    "8 watched, one fact followed": lambda: seconds(["--inspect"], 8, "at(guard(1), _)"),
}
rounds = [{name: case() for name, case in CASES.items()} for _ in range(ROUNDS)]
least = {name: min(own[name] for own in rounds) for name in CASES}
for name, time in least.items():
    print(f"{name:30} {time:6.2f} s  {time / least['no inspector']:5.2f}")
