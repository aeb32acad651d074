"""Judges the 40 commands of corpus-40.jsonl, and shows each one's verdict and timings."""

import sys
import tempfile
from pathlib import Path

from .figures import hooks_by_verdict, spread
from .report import aligned, micros, time_table
from .subject import ROOT, BenchError, Host, build_guard, read_rows
from .timing import EMPTY, GUARD, WARM_ROUNDS, decide, own_hooks, race

ROUNDS = 51
COMMAND_WIDTH = 44


def shortened(command: str) -> str:
    line = " ".join(command.split())
    return line if len(line) <= COMMAND_WIDTH else line[: COMMAND_WIDTH - 1] + "…"


def show(work: Path) -> bool:
    """Returns whether every verdict was the expected one."""
    rows = read_rows(ROOT / "bench/corpus-40.jsonl")
    host = Host(work / "home")
    (host.project / ".git").mkdir(parents=True)
    calls = [host.adopt(row) for row in rows]
    guard = build_guard(ROOT / "policy-src", work / "guard")
    answers = host.batch([guard], calls)
    decisions = decide(host, calls, WARM_ROUNDS)
    races = race(host, own_hooks(guard), calls, ROUNDS)

    table = [["command", "verdict", "rule", "decision µs", "hook µs", "empty µs"]]
    right = 0
    for row, answer, warm, hooks in zip(rows, answers, decisions, races):
        expected = row["expect"]
        holds = answer["decision"] == warm.decision == expected
        holds = holds and hooks[GUARD].refused == (expected != "allow")
        right += holds
        verdict = expected if holds else f"NOT {expected}"
        times = [micros(each.nanoseconds) for each in (warm, hooks[GUARD], hooks[EMPTY])]
        table.append([shortened(row["command"]), verdict, answer["rule"], *times])
    typical = micros(spread([each.nanoseconds for each in decisions])["median"])
    print(
        aligned(table),
        aligned(time_table(hooks_by_verdict(races))),
        f"The median decision takes {typical} µs. A hook is a whole process, from spawn to exit.",
        f"{right} of {len(rows)} verdicts as expected, through batch, hook and the library.",
        sep="\n\n",
    )
    return right == len(rows)


def main() -> None:
    try:
        with tempfile.TemporaryDirectory(prefix="demo-") as work:
            sys.exit(0 if show(Path(work).resolve()) else 1)
    except (BenchError, OSError) as error:
        sys.exit(f"demo: {error}")


main()
