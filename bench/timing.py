"""Wall-clock measurements: the decision in a process, and whole hook processes."""

import os
from pathlib import Path
from statistics import median
from typing import NamedTuple

from .subject import (
    BUILD,
    CORPUS_CWD,
    CORPUS_HOME,
    Argv,
    BenchError,
    Json,
    hook_decision,
    hook_payload,
    run,
)

WARM_ROUNDS = 2000
FIRST_CALLS = 9
# A peer may be a thousand times slower than the guard, so it gets fewer rounds.
ROUNDS_PER_PEER_ROUND = 20


class Run(NamedTuple):
    nanoseconds: int
    peak_kib: int
    page_faults: int
    status: int


def p99(samples: list[int]) -> int:
    return sorted(samples)[len(samples) * 99 // 100]


def decide(rows: list[Json], rounds: int) -> list[list[int]]:
    """Nanoseconds of each call of the library, by row."""
    commands = [row["command"] for row in rows]
    output = run([BUILD / "bench/decide", str(rounds), CORPUS_CWD, CORPUS_HOME, *commands]).stdout
    samples: list[list[int]] = [[] for _ in rows]
    for index, elapsed, decision in map(str.split, output.splitlines()):
        row = rows[int(index)]
        if decision != row["expect"]:
            raise BenchError(f"{row['id']}: the library says {decision}, not {row['expect']}")
        samples[int(index)].append(int(elapsed))
    return samples


def time_decisions(rows: list[Json]) -> Json:
    """Adds each row's figures to it, and returns those of the whole corpus."""
    warm = [samples[WARM_ROUNDS // 10 :] for samples in decide(rows, WARM_ROUNDS)]
    for row, samples in zip(rows, warm):
        row["warm_p50_ns"], row["warm_p99_ns"] = median(samples), p99(samples)
        row["first_call_ns"] = median(decide([row], 1)[0][0] for _ in range(FIRST_CALLS))
    everything = [sample for samples in warm for sample in samples]
    return {
        "warm_p50_ns": median(everything),
        "warm_p99_ns": p99(everything),
        "first_call_ns": median(row["first_call_ns"] for row in rows),
    }


class Host:
    """Runs hooks as Claude Code does, in a real project under a throw-away HOME."""

    def __init__(self, home: Path) -> None:
        self.home, self.project = home, home / "project"
        for folder in (".git", "src", "tests", "build"):
            (self.project / folder).mkdir(parents=True)
        self.env = {
            "HOME": str(home),
            "PATH": os.environ["PATH"],
            "CLAUDE_PROJECT_DIR": str(self.project),
        }

    def payload(self, row: Json) -> str:
        return hook_payload(row["command"], str(self.home), str(self.project))

    def refuses(self, hook: Argv, row: Json) -> bool:
        return hook_decision(hook, self.payload(row), self.env, self.project) != "allow"

    def race(self, hooks: list[Argv], row: Json, rounds: int) -> list[list[Run]]:
        words = [word for hook in hooks for word in (str(len(hook)), *hook)]
        stopwatch = [BUILD / "bench/stopwatch", str(rounds), self.payload(row), *words]
        runs: list[list[Run]] = [[] for _ in hooks]
        for line in run(stopwatch, env=self.env, cwd=self.project).stdout.splitlines():
            index, *fields = map(int, line.split())
            runs[index].append(Run(*fields))
            if os.waitstatus_to_exitcode(runs[index][-1].status) not in (0, 2):
                raise BenchError(f"{row['id']}: {hooks[index][0]} failed")
        return runs


def typical(runs: list[Run]) -> Json:
    return {
        "ns": median(run.nanoseconds for run in runs),
        "peak_kib": max(run.peak_kib for run in runs),
        "page_faults": median(run.page_faults for run in runs),
    }


def summarise(rows: list[Json], name: str) -> Json:
    """One program over these rows. Its ratios are medians of each row's own ratio."""
    processes = [row["processes"] for row in rows]
    return {
        "ns": median(each[name]["ns"] for each in processes),
        "times_empty": median(each[name]["ns"] / each["empty"]["ns"] for each in processes),
        "times_guard": median(each[name]["ns"] / each["policy-guard"]["ns"] for each in processes),
        "peak_kib": max(each[name]["peak_kib"] for each in processes),
        "page_faults": median(each[name]["page_faults"] for each in processes),
    }


def time_processes(
    rows: list[Json], host: Host, guard: Path, peers: dict[str, Argv], rounds: int
) -> Json:
    """Adds each row's figures to it, and returns those of the allowed, the refused and all."""
    ours: dict[str, Argv] = {
        "empty": [BUILD / "bench/empty"],
        "policy-guard": [guard, "hook", "claude"],
    }
    hooks = {**ours, **peers}
    for row in rows:
        # This untimed call also lets a hook make its folders and warm its caches.
        refusals = {name: host.refuses(hook, row) for name, hook in hooks.items()}
        runs = host.race(list(ours.values()), row, rounds)
        # Apart, or each would leave cold caches to whichever ran next.
        for peer in peers.values():
            runs += host.race([peer], row, max(1, rounds // ROUNDS_PER_PEER_ROUND))
        row["processes"] = {
            name: {**typical(each), "refused": refusals[name]} for name, each in zip(hooks, runs)
        }
    groups = {
        "allowed": [row for row in rows if row["expect"] == "allow"],
        "refused": [row for row in rows if row["expect"] != "allow"],
        "all": rows,
    }
    return {
        group: {name: summarise(members, name) for name in hooks}
        for group, members in groups.items()
    }


def time_read_back(rows: list[Json], host: Host, guard: Path, rounds: int) -> float:
    """The ratio on allowed calls once Linux has dropped the file, and cached it again by pages."""
    with guard.open("rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    hooks: list[Argv] = [[BUILD / "bench/empty"], [guard, "hook", "claude"]]
    races = (host.race(hooks, row, rounds) for row in rows if row["expect"] == "allow")
    return median(typical(ours)["ns"] / typical(empty)["ns"] for empty, ours in races)
