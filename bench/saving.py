"""Measures what saving costs the hook, beside an empty program, `cp -a` and `git stash -u`.

The hook's commands are data, and never run. The copying and the stashing are this file's own.
"""

import argparse
import json
import os
import random
import sys
import tempfile
from pathlib import Path
from statistics import median

from . import report
from .figures import hook_figures
from .subject import ROOT, Argv, BenchError, Host, Json, build_guard
from .timing import GUARD, Process, own_hooks, race

CALLS = 300
ROUNDS = 5
FILES = 1000
FILE_BYTES = 4000


class Project(Host):
    def __init__(self, home: Path) -> None:
        super().__init__(home)
        self.project.mkdir(parents=True)
        self.git("init", "--quiet")
        self.git("commit", "--quiet", "--allow-empty", "--message=Begin")

    def fill(self, folder: str, count: int, size: int) -> None:
        """Files that all differ, a hundred to a subfolder."""
        for number in range(count):
            path = self.project / folder / str(number // 100) / str(number)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(random.randbytes(size // 2).hex().encode())

    def call(self, command: str) -> Json:
        return {"command": command, "cwd": str(self.project)}

    def count_entries(self) -> int:
        return sum(not entry.suffix for entry in self.home.glob("**/saved/entries/*"))

    def time_once(self, argv: Argv, command: str) -> Process:
        return race(self, {"it": argv}, [self.call(command)], 1)[0]["it"]


def single_calls(work: Path, guard: Path) -> Json:
    """Each call names a file of its own, so that none finds its contents in the store."""
    host = Project(work / "single")
    host.fill("notes", CALLS, 20_000)
    host.fill("node_modules", 10 * FILES, 100)
    host.fill("small/node_modules", 1, 100)
    names = [f"notes/{number // 100}/{number}" for number in range(CALLS)]
    kinds = {
        "reads a file": ([f"cat {name}" for name in names], 0),
        "writes a new file": ([f"echo x > {name}.new" for name in names], 0),
        "overwrites a file of 20 KB": ([f"echo x > {name}" for name in names], CALLS),
        "deletes a node_modules of 1 file": (["rm -rf small/node_modules"] * CALLS, 0),
        f"deletes one of {10 * FILES:,} files": (["rm -rf node_modules"] * CALLS, 0),
    }
    figures = {}
    for name, (commands, entries) in kinds.items():
        before = host.count_entries()
        races = race(host, own_hooks(guard), [host.call(command) for command in commands], 1)
        figures[name] = hook_figures(races, GUARD)
        if figures[name]["refused"] or host.count_entries() - before != entries:
            raise BenchError(f"the hook did not do its work on a call that {name}")
    return figures


def many_files(work: Path, guard: Path, count: int, rounds: int) -> Json:
    """Each round has a new store and a new copy, and nothing is deleted while they are timed."""
    host = Project(work / f"many-{count}")
    host.fill("notes", count, FILE_BYTES)
    runs: dict[str, list[Process]] = {"hook": [], "hook again": [], "cp": [], "stash": []}
    for number in range(rounds):
        host.env["XDG_STATE_HOME"] = str(host.home / f"state-{number}")
        for name in ("hook", "hook again"):
            runs[name].append(host.time_once([guard, "hook", "claude"], "rm -rf notes"))
        runs["cp"].append(host.time_once(["cp", "-a", "notes", f"../copy-{number}"], "cp"))
    if host.count_entries() != 2 * rounds:
        raise BenchError(f"the hook did not save {count:,} files")
    stash = ["git", "-c", "user.name=Bench", "-c", "user.email=b@example.com", "stash", "-qu"]
    runs["stash"].append(host.time_once(stash, "git stash"))
    figures: Json = {name: median(each.nanoseconds for each in all_) for name, all_ in runs.items()}
    return {**figures, "peak_kib": max(each.peak_kib for each in runs["hook"])}


def tables(results: Json) -> list[report.Table]:
    many = [["`rm -rf` of unsaved files", "hook ms", "× `cp -a`", "× `git stash -u`"]]
    many[0] += ["again, ms", "peak KiB"]
    for count, row in results["many"].items():
        times = [f"{row[name] / 1e6:,.1f}" for name in ("hook", "hook again")]
        ratios = [f"{row['hook'] / row[other]:.2f}" for other in ("cp", "stash")]
        many.append([f"{count:,}", times[0], *ratios, times[1], f"{row['peak_kib']:,}"])
    return [report.scenario_table(results["single"]), many]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench saving", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print every figure as JSON")
    parser.add_argument("--write-docs", action="store_true", help="update docs/saving.md")
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory(prefix="bench-") as name:
            work = Path(name).resolve()
            guard = build_guard(ROOT / "policy-src", work / "guard")
            results: Json = {"load": os.getloadavg()[0], "single": single_calls(work, guard)}
            results["many"] = {n: many_files(work, guard, n, ROUNDS) for n in (FILES, 10 * FILES)}
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")
    text = "\n\n".join(map(report.aligned, tables(results)))
    print(json.dumps(results, indent=2) if options.json else text)
    if options.write_docs:
        heading = f"At a load of {results['load']:.1f}:"
        page = "\n\n".join([heading, *map(report.markdown, tables(results))])
        report.update_page(ROOT / "docs/saving.md", page)


main()
