"""Builds the guard with `policyc build`, checks its verdicts on the corpus, then measures it."""

import argparse
import json
import os
import platform
import re
import shlex
import sys
import tempfile
from pathlib import Path

from . import chart, report
from .instructions import count_instructions
from .subject import ROOT, Argv, BenchError, Json, build_guard, judge_corpus
from .timing import Host, time_decisions, time_processes, time_read_back


def peer(argument: str) -> tuple[str, Argv]:
    name, _, command = argument.partition("=")
    if not command.strip() or name in ("empty", "policy-guard"):
        raise argparse.ArgumentTypeError("expected NAME=COMMAND LINE, with a name of its own")
    return name, shlex.split(command)


def positive(argument: str) -> int:
    if int(argument) < 1:
        raise argparse.ArgumentTypeError("expected at least 1")
    return int(argument)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("--json", action="store_true", help="print every figure as JSON")
    add("--timings-only", action="store_true", help="leave out the counts that need valgrind")
    add("--rounds", type=positive, default=200, help="runs of the hook for each command (200)")
    add(
        "--peer",
        type=peer,
        action="append",
        default=[],
        metavar="NAME=COMMAND",
        help="also race this Claude Code hook; give its program by absolute path or on PATH",
    )
    add("--write-docs", action="store_true", help="update docs/performance.md and its chart")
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


def measure(options: argparse.Namespace, work: Path) -> Json:
    results: Json = {"version": 1, "machine": machine()}
    progress("building the guard and checking its verdicts")
    guard = build_guard(ROOT / "policy-src", work / "guard")
    results["guard_bytes"] = guard.stat().st_size
    results["commands"] = rows = judge_corpus(guard, work)
    progress("timing decisions")
    results["decision"] = time_decisions(rows)
    progress("timing processes")
    host = Host(work / "home")
    results["processes"] = time_processes(rows, host, guard, dict(options.peer), options.rounds)
    if sys.platform == "linux":
        results["read_back_times_empty"] = time_read_back(rows, host, guard, options.rounds)
    if not options.timings_only:
        progress("counting instructions")
        results["instructions"] = count_instructions(rows, guard, work)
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
        report.update_page(ROOT / "docs/performance.md", results)
        (ROOT / "docs/performance.svg").write_text(chart.draw(results), "utf-8")


main()
