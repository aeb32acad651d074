"""What is measured: the corpus, and the guard that `policyc build` makes.

The corpus's commands are data. They reach programs as arguments or JSON, never a shell.
"""

import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Optional, Union

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("PG_BIN", ROOT / "build/bin")).resolve().parent
WITH_SYMBOLS = BUILD / "bin/policy-guard"
CORPUS = ROOT / "bench/corpus-40.jsonl"
CORPUS_HOME = "/home/dev"
CORPUS_CWD = "/home/dev/project"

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
    done = subprocess.run(argv, input=stdin, env=env, cwd=cwd, capture_output=True, text=True)
    if done.returncode not in exits:
        raise BenchError(f"{argv[0]} exited with {done.returncode}\n{done.stderr}")
    return done


def parse_lines(text: str) -> list[Json]:
    return [json.loads(line) for line in text.splitlines()]


def build_guard(policy: Path, folder: Path) -> Path:
    run([BUILD / "bin/policyc", "build", policy, "-o", folder])
    return folder / "policy-guard"


def hook_payload(command: str, home: str, cwd: str) -> str:
    """A Bash call with all the fields that Claude Code sends."""
    session = "00000000-0000-4000-8000-000000000001"
    payload = {
        "session_id": session,
        "transcript_path": f"{home}/.claude/projects/project/{session}.jsonl",
        "cwd": cwd,
        "prompt_id": "00000000-0000-4000-8000-000000000002",
        "permission_mode": "bypassPermissions",
        "effort": {"level": "medium"},
        "model": "claude-model",
        "context_window": {"context_window_size": 1000000},
        "hook_event_name": "PreToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": command, "timeout": 10000, "description": "Run the next step"},
        "tool_use_id": "call_1",
    }
    return json.dumps(payload, separators=(",", ":"))


def hook_decision(argv: Argv, payload: str, env: dict[str, str], cwd: Path) -> str:
    """What Claude Code would make of the hook's reply."""
    done = run(argv, payload, env, cwd, exits=(0, 2))
    if done.returncode == 2:
        return "deny"
    reply = json.loads(done.stdout.strip() or "{}")
    return reply.get("hookSpecificOutput", {}).get("permissionDecision", "allow")


def judge_corpus(guard: Path, work: Path) -> list[Json]:
    """The corpus's rows, each with its rule. Every way of asking must give the expected verdict."""
    env = {"HOME": CORPUS_HOME, "XDG_STATE_HOME": str(work / "state")}
    corpus = CORPUS.read_text()
    rows, answers = parse_lines(corpus), parse_lines(run([guard, "batch"], corpus, env).stdout)
    if len(answers) != len(rows):
        raise BenchError(f"batch gave {len(answers)} answers to {len(rows)} lines")
    exit_decisions = {0: "allow", 2: "deny", 3: "ask"}
    wrong = []
    for row, answer in zip(rows, answers):
        check = [guard, "check", "--cwd", row["cwd"], "--", row["command"]]
        payload = hook_payload(row["command"], CORPUS_HOME, row["cwd"])
        decisions = {
            "batch": answer["decision"],
            "check": exit_decisions[run(check, env=env, exits=list(exit_decisions)).returncode],
            "hook": hook_decision([guard, "hook", "claude", "--attended"], payload, env, work),
        }
        wrong += [
            f"{row['id']}: {way} says {decision}, not {row['expect']}"
            for way, decision in decisions.items()
            if decision != row["expect"]
        ]
        row["rule"] = answer["rule"] or ""
    if wrong:
        raise BenchError("wrong verdicts\n" + "\n".join(wrong))
    return rows
