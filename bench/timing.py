"""Wall-clock measurements of each call: whole hook processes, and the bare decision."""

import json
import os
import shutil
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import NamedTuple

from .subject import BUILD, Argv, BenchError, Host, Json, run

EMPTY, GUARD, YARDSTICK = "empty", "policy-guard", "yardstick"
UNCACHED = f"{GUARD}, from disk"
WARM_ROUNDS = 21


class Process(NamedTuple):
    """One hook on one call, over several runs."""

    nanoseconds: float
    page_faults: float
    peak_kib: int
    refused: bool


Race = dict[str, Process]


class Decision(NamedTuple):
    nanoseconds: float
    decision: str


def own_hooks(guard: Path) -> dict[str, Argv]:
    return {EMPTY: [BUILD / "bench/empty"], GUARD: [guard, "hook", "claude"]}


def uncached_copy(guard: Path) -> Path:
    """A copy that Linux must read from the disk, and will cache page by page."""
    copy = guard.with_name("uncached-guard")
    shutil.copy(guard, copy)
    with copy.open("rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    return copy


def refuses(exit_code: int, reply: str) -> bool:
    """Whether Claude Code would take a hook's answer as a deny or an ask."""
    if exit_code == 2:
        return True
    output = json.loads(reply.strip() or "{}").get("hookSpecificOutput", {})
    return bool(output.get("permissionDecision", "allow") != "allow")


def sum_up(name: str, call: Json, runs: list[list[str]]) -> Process:
    """`runs` are the stopwatch's records of one hook on one call."""
    times, peaks, faults, statuses, replies = zip(*runs)
    exit_codes = [os.waitstatus_to_exitcode(int(status)) for status in statuses]
    if not set(exit_codes) <= ({0, 1} if name == YARDSTICK else {0, 2}):
        raise BenchError(f"{name} exited with {exit_codes} on {call['command']!r}")
    try:
        refused = name != YARDSTICK and any(map(refuses, exit_codes, replies))
    except ValueError as error:
        raise BenchError(f"{name} did not reply in JSON to {call['command']!r}") from error
    return Process(median(map(int, times)), median(map(int, faults)), max(map(int, peaks)), refused)


def race(host: Host, hooks: dict[str, Argv], calls: list[Json], rounds: int) -> list[Race]:
    """Lets the hooks take turns at each call."""
    words = [word for hook in hooks.values() for word in (str(len(hook)), *hook)]
    payloads = "".join(host.payload(call) + "\0" for call in calls)
    done = run([BUILD / "bench/stopwatch", str(rounds), *words], payloads, host.env, host.project)
    runs = defaultdict(list)
    for record in done.stdout.split("\0")[:-1]:
        call_index, hook_index, *fields = record.split(" ", 6)
        runs[int(call_index), int(hook_index)].append(fields)
    return [
        {name: sum_up(name, call, runs[number, index]) for index, name in enumerate(hooks)}
        for number, call in enumerate(calls)
    ]


def decide(host: Host, calls: list[Json], rounds: int, through: Argv = ()) -> list[Decision]:
    """Each call's median time in the library. `through` is a program that runs the timer."""
    stdin = "".join(f"{call['cwd']}\0{call['command']}\0" for call in calls)
    argv: Argv = [*through, BUILD / "bench/decide", str(rounds), host.home, host.project]
    lines = [line.split() for line in run(argv, stdin).stdout.splitlines()]
    if len(lines) != len(calls):
        raise BenchError(f"decide gave {len(lines)} answers to {len(calls)} calls")
    return [Decision(median(map(int, times)), decision) for decision, *times in lines]


def first_decision(host: Host, call: Json) -> float:
    return decide(host, [call], 1)[0].nanoseconds
