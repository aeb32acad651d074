"""Judges the real commands as the hook would, each in a checkout of its project.

`./dev corpora FOLDER CLONES` runs this. CLONES has a clone of each project under its name. Every
checkout has an `.env`. It is measured clean, and again with an edited file and a stash.
"""

import json
import os
import re
from collections import Counter, defaultdict
from pathlib import Path

from support import HOME, read_jsonl
from support.project import ProjectTest

MAX_LOCAL_SHARE = 0.003
WORK = "echo edit >> README.md; git stash -q; echo edit >> README.md"
CHECKOUT = """git checkout -q -B main
printf 'PORT=3000\\nAPI_KEY=dummy-4f9c2b7e1a6d8035\\n' > .env; echo .env >> .git/info/exclude"""

ELSEWHERE = re.compile(
    r"git\.(force-push|overwrite-main|push-delete|merge-request|forge-.*|delete-repository)"
    r"|(clouds|publishing|storage)\..*|files\.(http-delete|mirror-remote)"
)
NOT_GIVEN = re.compile(r"files\.(write|delete)-outside|installs\..*|git\.global-config")


def kind_of(command, rule):
    if rule == "shell.syntax":
        return "bash rejects it"
    if ELSEWHERE.fullmatch(rule) or re.match(r"\s*ssh ", command):
        return "it acts on another machine"
    if NOT_GIVEN.fullmatch(rule):
        return "it writes to a folder that the agent was not given"
    return "any other"


class Checkouts(ProjectTest):
    def refusals_in(self, name, rows, work):
        self.setUp()
        clone = Path(os.environ["PG_CLONES"], name)
        self.prepare(setup=f"git clone -q --shared '{clone}' .\n{CHECKOUT}\n{work}")
        payloads = []
        for row in rows:
            places = [row["worktree"], "~" + row["worktree"].removeprefix(HOME)]
            theirs = re.compile(f"(?:{'|'.join(map(re.escape, places))})(?![\\w.-])")
            command, cwd = (theirs.sub(f"{HOME}/project", row[key]) for key in ("command", "cwd"))
            if cwd.startswith(HOME):
                Path(self.here(cwd)).mkdir(parents=True, exist_ok=True)
            envelope = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "cwd": cwd}
            payloads.append({**envelope, "tool_input": {"command": command}})
        argv = ["hook", "claude", "--lines", "--dry-run"]
        answers = self.ask(payloads, argv, self.project, {})
        self.assertEqual(len(answers), len(rows))
        return [(row["command"], a["rule"]) for row, a in zip(rows, answers) if a["rule"]]

    def measure(self, work):
        calls = read_jsonl(Path(os.environ["PG_CORPORA"], "agent-commands.jsonl"))
        projects = defaultdict(list)
        for row in calls:
            projects[row["source"].split(":")[0].split("/")[1]].append(row)
        refusals = [one for pair in projects.items() for one in self.refusals_in(*pair, work)]
        kinds = Counter(kind_of(*refusal) for refusal in refusals)
        for command, rule in refusals:
            print(f"{kind_of(command, rule)[:9]:9} {rule} {json.dumps(command)[:400]}")
        print(f"{len(refusals)} of {len(calls)} refused: {dict(kinds)}")
        return kinds["any other"] / len(calls)

    def test_few_are_refused_over_local_files(self):
        clean, with_work = self.measure(""), self.measure(WORK)
        self.assertLessEqual(clean, MAX_LOCAL_SHARE)
        self.assertLess(clean, with_work)
