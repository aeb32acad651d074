"""Measures the guard that `policyc build` makes, on recorded commands in a real checkout."""

import argparse
import json
import os
import platform
import re
import shlex
import sys
import tempfile
from pathlib import Path
from statistics import median

from . import chart, report
from .figures import hook_figures, hooks_by_verdict, spread
from .instructions import SHAPES, Callgrind, build_large_guard
from .scenarios import SCENARIOS
from .subject import ROOT, Argv, BenchError, Host, Json, build_guard, read_rows
from .timing import (
    EMPTY,
    GUARD,
    UNCACHED,
    WARM_ROUNDS,
    YARDSTICK,
    Race,
    decide,
    first_decision,
    own_hooks,
    race,
    uncached_copy,
)

CALLS_A_TURN = 100
QUICK_CALLS = 300


def peer(argument: str) -> tuple[str, Argv]:
    name, _, command = argument.partition("=")
    if not command.strip() or name in (EMPTY, GUARD, UNCACHED):
        raise argparse.ArgumentTypeError("expected NAME=COMMAND LINE, with a name of its own")
    return name, shlex.split(command)


def positive(argument: str) -> int:
    if int(argument) < 1:
        raise argparse.ArgumentTypeError("expected at least 1")
    return int(argument)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("corpora", type=Path, metavar="FOLDER", help="the folder of agent-commands.jsonl")
    add("--project", type=Path, default=ROOT, metavar="DIR", help="a repository to clone (this)")
    add("--json", action="store_true", help="print every figure as JSON")
    add("--rounds", type=positive, default=5, help="runs of the guard for each command (5)")
    add(
        "--peer",
        type=peer,
        action="append",
        default=[],
        metavar="NAME=COMMAND",
        help="also race this Claude Code hook; give its program by absolute path or on PATH",
    )
    only_one = parser.add_mutually_exclusive_group().add_argument
    only_one("--quick", action="store_true", help="take a sample, and count no instructions")
    only_one("--write-docs", action="store_true", help="update the README and docs/performance.*")
    return parser.parse_args()


def machine() -> Json:
    cpuinfo = Path("/proc/cpuinfo")
    model = cpuinfo.exists() and re.search(r"model name\s*: (.*)", cpuinfo.read_text())
    return {
        "cpu": model[1] if model else platform.machine(),
        "cores": os.cpu_count(),
        "system": f"{platform.system()} {platform.release().partition('-')[0]}",
        "load": os.getloadavg()[0],
    }


def progress(step: str) -> None:
    print(f"bench: {step}", file=sys.stderr)


def race_all(options: argparse.Namespace, host: Host, guard: Path, calls: list[Json]) -> list[Race]:
    ours = own_hooks(guard)
    if sys.platform == "linux":
        ours[UNCACHED] = [uncached_copy(guard), "hook", "claude"]
    races = []
    for start in range(0, len(calls), CALLS_A_TURN):
        some = calls[start : start + CALLS_A_TURN]
        turn = race(host, ours, some, options.rounds)
        # Apart, or each would leave cold caches to whichever ran next.
        for name, hook in options.peer:
            for each, theirs in zip(turn, race(host, {name: hook}, some, 1)):
                each.update(theirs)
        races += turn
    return races


def race_scenarios(options: argparse.Namespace, work: Path, guard: Path) -> Json:
    figures = {}
    for number, (name, scenario) in enumerate(SCENARIOS.items()):
        host = Host(work / f"scenario-{number}")
        host.clone(options.project)
        calls = [scenario.prepare(host)] * scenario.calls
        figures[name] = hook_figures(race(host, own_hooks(guard), calls, options.rounds), GUARD)
        if scenario.yardstick:
            pair = {GUARD: own_hooks(guard)[GUARD], YARDSTICK: scenario.yardstick}
            races = race(host, pair, calls, options.rounds)
            ratio = median(each[GUARD].nanoseconds / each[YARDSTICK].nanoseconds for each in races)
            figures[name]["beside"] = f"{ratio:.2f} × `{' '.join(scenario.yardstick[:2])}`"
    return figures


def measure(options: argparse.Namespace, work: Path) -> Json:
    rows = read_rows(options.corpora / "agent-commands.jsonl")
    if options.quick:
        rows = rows[:: max(1, len(rows) // QUICK_CALLS)]
    results: Json = {"machine": machine(), "calls": len(rows), "rounds": options.rounds}
    progress("cloning the project and building the guard")
    host = Host(work / "home")
    host.clone(options.project)
    results["project_files"] = host.git("ls-files", "-z").count("\0")
    calls = [host.adopt(row) for row in rows]
    guard = build_guard(ROOT / "policy-src", work / "guard")
    decisions = [answer["decision"] for answer in host.batch([guard], calls)]

    progress("timing processes")
    races = race_all(options, host, guard, calls)
    for call, decision, each in zip(calls, decisions, races):
        if each[GUARD].refused and decision == "allow":
            raise BenchError(f"the hook refused {call['command']!r}, which batch allows")
    results["hooks"] = hooks_by_verdict(races)
    results["scenarios"] = race_scenarios(options, work, guard)

    progress("timing decisions")
    results["warm_decision_ns"] = spread([d.nanoseconds for d in decide(host, calls, WARM_ROUNDS)])
    results["first_decision_ns"] = spread([first_decision(host, call) for call in calls])
    if options.quick:
        return results

    progress("counting instructions")
    callgrind = Callgrind(host, work)
    results["decision_instructions"] = spread(callgrind.decisions(calls))
    count = callgrind.batch(guard, calls, decisions)
    results["batch_line_instructions"] = count / len(calls)
    large = build_large_guard(work)
    results["extra_rules_ratio"] = callgrind.batch(large, calls, decisions) / count
    results["growth"] = {name: callgrind.growth(guard, shape) for name, shape in SHAPES.items()}
    return results


def main() -> None:
    options = parse_options()
    try:
        with tempfile.TemporaryDirectory(prefix="bench-") as work:
            results = measure(options, Path(work).resolve())
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")
    print(json.dumps(results, indent=2) if options.json else report.as_text(results))
    if options.write_docs:
        report.update_page(ROOT / "docs/performance.md", report.as_markdown(results))
        report.update_page(ROOT / "README.md", report.headlines(results))
        (ROOT / "docs/performance.svg").write_text(chart.draw(results), "utf-8")


main()
