"""What is measured, and where: the guard that `policyc build` makes, in a throw-away HOME.

The calls' commands are data. They reach programs as JSON or on standard input, never a shell.
"""

import json
import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Optional, Union

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("PG_BIN", ROOT / "build/bin")).resolve().parent
RECORDED_HOME = "/home/dev"

Json = dict[str, Any]
Argv = Sequence[Union[str, Path]]


class BenchError(Exception):
    """Something did not behave, so its timing would mean nothing."""


def run(
    argv: Argv,
    stdin: str = "",
    env: Optional[dict[str, str]] = None,
    cwd: Optional[Path] = None,
    exits: Sequence[int] = (0,),
) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        argv, input=stdin, env=env, cwd=cwd, capture_output=True, encoding="utf-8"
    )
    if done.returncode not in exits:
        raise BenchError(f"{argv[0]} exited with {done.returncode}\n{done.stderr}")
    return done


def parse_lines(text: str) -> list[Json]:
    # Not splitlines: it also splits at U+2028, which JSON strings may hold.
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def read_rows(path: Path) -> list[Json]:
    try:
        rows = parse_lines(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise BenchError(f"{path} is not JSON Lines: {error}") from error
    if not rows or not all(isinstance(r, dict) and r.get("command") and r.get("cwd") for r in rows):
        raise BenchError(f'{path} must have a "command" and a "cwd" on each line')
    return rows


def build_guard(policy: Path, folder: Path) -> Path:
    run([BUILD / "bin/policyc", "build", policy, "-o", folder])
    return folder / "policy-guard"


class Host:
    """Asks as Claude Code does, from HOME/project. The caller puts a repository there."""

    def __init__(self, home: Path) -> None:
        self.home, self.project = home, home / "project"
        self.env = {
            "HOME": str(home),
            "PATH": os.environ["PATH"],
            "CLAUDE_PROJECT_DIR": str(self.project),
        }

    def git(self, *arguments: str) -> str:
        author = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
        return run(["git", *author, *arguments], env=self.env, cwd=self.project).stdout

    def clone(self, repository: Path) -> None:
        self.project.mkdir(parents=True)
        run(["git", "clone", "--quiet", "--", repository.resolve(), self.project])

    def adopt(self, row: Json) -> Json:
        """The row's call, with its worktree and HOME replaced by ours. Makes its folder."""
        home, worktree = row.get("home", RECORDED_HOME), row.get("worktree", row["cwd"])
        ours = {home: self.home, worktree: self.project}
        if worktree.startswith(home + "/"):
            ours["~" + worktree[len(home) :]] = self.project
        longest_first = "|".join(map(re.escape, sorted(ours, key=len, reverse=True)))
        folders = re.compile(rf"(?:{longest_first})(?![\w.-])")
        command, cwd = (folders.sub(lambda m: str(ours[m[0]]), row[k]) for k in ("command", "cwd"))
        if Path(cwd).resolve().is_relative_to(self.home):
            Path(cwd).resolve().mkdir(parents=True, exist_ok=True)
        return {"command": command, "cwd": cwd, "worktree": str(self.project)}

    def payload(self, call: Json) -> str:
        """A Bash call with all the fields that Claude Code sends."""
        session = "00000000-0000-4000-8000-000000000001"
        payload = {
            "session_id": session,
            "transcript_path": f"{self.home}/.claude/projects/project/{session}.jsonl",
            "cwd": call["cwd"],
            "prompt_id": "00000000-0000-4000-8000-000000000002",
            "permission_mode": "bypassPermissions",
            "effort": {"level": "medium"},
            "model": "claude-model",
            "context_window": {"context_window_size": 1000000},
            "hook_event_name": "PreToolUse",
            "tool_name": "Bash",
            "tool_input": {"command": call["command"], "description": "Run the next step"},
            "tool_use_id": "call_1",
        }
        return json.dumps(payload, separators=(",", ":"), ensure_ascii=False)

    def batch(self, guard: Argv, calls: list[Json]) -> list[Json]:
        """One answer for each call. `guard` may begin with a program that runs the guard."""
        lines = "".join(json.dumps(call) + "\n" for call in calls)
        answers = parse_lines(run([*guard, "batch"], lines, self.env, self.project).stdout)
        if len(answers) != len(calls):
            raise BenchError(f"batch gave {len(answers)} answers to {len(calls)} lines")
        return answers
