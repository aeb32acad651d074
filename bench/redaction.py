"""Measures the hook after a tool, beside an empty program, and the speed of its scan."""

import argparse
import json
import os
import random
import sys
import tempfile
from pathlib import Path

from . import report
from .figures import hook_figures
from .subject import BUILD, ROOT, BenchError, Host, Json, build_guard, run
from .timing import GUARD, own_hooks, race

CALLS = 300
LINE = "2026-01-31T22:00:00Z INFO worker 7: GET /api/items?page=2 200 in 13 ms\n"


class AfterTool(Host):
    def __init__(self, home: Path, values: int, folders: int) -> None:
        super().__init__(home)
        (self.project / ".git").mkdir(parents=True)
        self.keys = [random.randbytes(20).hex() for _ in range(values)]
        lines = [f"SERVICE{number}_TOKEN={key}\n" for number, key in enumerate(self.keys)]
        (self.project / ".env").write_text("".join(lines))
        for number in range(folders):
            folder = self.project / "src" / str(number)
            folder.mkdir(parents=True)
            for file in range(10):
                (folder / f"module{file}.py").touch()

    def payload(self, call: Json) -> str:
        event = {"hook_event_name": "PostToolUse", "tool_name": "Bash", "cwd": str(self.project)}
        output = {"stdout": call["output"], "stderr": ""}
        return json.dumps({**event, "tool_input": {"command": "make"}, "tool_response": output})


def measure(home: Path, guard: Path, values: int, folders: int, leaks: bool) -> Json:
    host = AfterTool(home, values, folders)
    output = LINE * (10_000 // len(LINE))
    leaking = {"command": "make", "output": output + host.keys[0]}
    reply = run([guard, "hook", "claude"], host.payload(leaking), host.env, host.project).stdout
    if "[redacted:SERVICE0_TOKEN]" not in reply:
        raise BenchError("the hook did not redact")
    call = leaking if leaks else {**leaking, "output": output}
    return hook_figures(race(host, own_hooks(guard), [call] * CALLS, 1), GUARD)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench redaction", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print every figure as JSON")
    parser.add_argument("--write-docs", action="store_true", help="update docs/secrets.md")
    options = parser.parse_args()
    kinds = {
        "10 KB, 5 values": (5, 0, False),
        "10 KB, 100 values": (100, 0, False),
        "10 KB with a secret in it, 5 values": (5, 0, True),
        "10 KB, 5 values, 20 folders": (5, 20, False),
        "10 KB, 5 values, 1,000 folders": (5, 1000, False),
    }
    try:
        with tempfile.TemporaryDirectory(prefix="bench-") as name:
            work = Path(name).resolve()
            guard = build_guard(ROOT / "policy-src", work / "guard")
            hooks = {
                kind: measure(work / str(number), guard, *shape)
                for number, (kind, shape) in enumerate(kinds.items())
            }
        scans = {mb: int(run([BUILD / "bench/scan", str(mb)]).stdout) for mb in (1, 4, 16)}
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")
    speeds = [[f"{mb} MB", f"{mb * 1e9 / time:,.0f}"] for mb, time in scans.items()]
    times = [["output, and secrets known", "median µs", "× empty"]]
    times += [[row[0], *row[2:]] for row in report.scenario_table(hooks)[1:]]
    tables = [times, [["scan alone, 100 values", "MB/s"], *speeds]]
    results = {"load": os.getloadavg()[0], "hooks": hooks, "scan_ns": scans}
    text = "\n\n".join(map(report.aligned, tables))
    print(json.dumps(results, indent=2) if options.json else text)
    if options.write_docs:
        page = [f"At a load of {results['load']:.1f}:", *map(report.markdown, tables)]
        report.update_page(ROOT / "docs/secrets.md", "\n\n".join(page))


main()
