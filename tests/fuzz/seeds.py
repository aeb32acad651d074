"""Writes a fuzzer's first inputs, from the project's own cases: seeds.py TARGET FOLDER."""

import json
import shlex
import sys
from pathlib import Path

from agreement.scripts import Script
from support import PAYLOADS, ROOT, read_jsonl, write

# In the order of the lists in sql.c and script.c.
CLIENTS = ["psql", "mysql", "sqlite3", "redis-cli"]
INTERPRETERS = ["python3", "node", "ruby", "perl", "awk", "sed"]


def commands():
    rows = [row for path in sorted(ROOT.glob("tests/cases/*.jsonl")) for row in read_jsonl(path)]
    return [row["command"] for row in rows if isinstance(row.get("command"), str)]


def code_for(programs):
    for command in commands():
        try:
            name, *arguments = shlex.split(command)
        except ValueError:
            continue
        if name in programs and arguments:
            yield chr(len(programs) + programs.index(name)) + max(arguments, key=len)


def policies():
    """Small pieces of the shipped files, each after the byte that tells policy.c its kind."""
    folder = ROOT / "policy-src"
    for path in [folder / "unattended-policy.json", *sorted(ROOT.glob("examples/**/*.json"))]:
        yield "0" + path.read_text()
    for kinds, files in (("01", "packs/*.json"), ("2", "programs/*.json")):
        for path in sorted(folder.glob(files)):
            for key, members in json.loads(path.read_text()).items():
                if isinstance(members, list):
                    pieces = [[member] for member in members]
                else:
                    pieces = (
                        [dict([m]) for m in members.items()] if isinstance(members, dict) else []
                    )
                yield from (k + json.dumps({"version": 1, key: p}) for k in kinds for p in pieces)


SEEDS = {
    "shell": lambda: commands() + [Script(seed).text() for seed in range(500)],
    "sql": lambda: code_for(CLIENTS),
    "script": lambda: code_for(INTERPRETERS),
    "hook": lambda: [json.dumps(row["payload"]) for row in read_jsonl(PAYLOADS)],
    "policy": policies,
}

if __name__ == "__main__":
    target, into = sys.argv[1:]
    for number, seed in enumerate(SEEDS[target]()):
        write(Path(into, f"{number:05}"), seed.encode(errors="replace"))
