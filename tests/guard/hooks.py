"""A throw-away HOME with two repositories, and each host's way of asking about a call in it."""

import json
import unittest

from support import GUARD, POLICYC, environment, run, temp_folder

HOSTS = ("claude", "codex", "gemini", "copilot", "cursor", "pi", "opencode")
SHELL_TOOLS = {"claude": "Bash", "codex": "Bash", "gemini": "run_shell_command", "cursor": "Shell"}

DENIED, DENIED_RULE = "cat .env", "secrets.env-file"
ASKED = "git stash drop"


def payload(host, tool, arguments, cwd):
    call = {"tool_name": tool, "tool_input": arguments, "session_id": "s1"}
    return {
        "claude": {"hook_event_name": "PreToolUse", **call},
        "codex": {"hook_event_name": "PreToolUse", "turn_id": "t1", **call},
        "gemini": {"hook_event_name": "BeforeTool", **call},
        "copilot": {"toolName": tool, "toolArgs": arguments},
        "cursor": {"hook_event_name": "preToolUse", "cursor_version": "3", **call},
        "pi": {"type": "tool_call", "toolName": tool, "input": arguments},
        "opencode": {"type": "tool.execute.before", "tool": tool, "args": arguments},
    }[host] | {"cwd": str(cwd)}


class HomeTest(unittest.TestCase):
    def setUp(self):
        self.home = temp_folder(self.addCleanup) / "dev's $HOME"
        self.project = self.home / "project"
        self.other = self.home / "other"
        for folder in (self.project / ".git", self.project / "sub", self.other / ".git"):
            folder.mkdir(parents=True)
        self.log = self.home / ".local/state/policy-guard/audit.jsonl"
        self.env = environment(HOME=self.home, CLAUDE_PROJECT_DIR=self.project)

    def call(self, host, tool, arguments, cwd=None):
        made = payload(host, tool, arguments, cwd or self.project)
        return made | {"workspace_roots": [str(self.project)]} if host == "cursor" else made

    def shell(self, host, command, cwd=None, **more):
        return self.call(host, SHELL_TOOLS.get(host, "bash"), {"command": command, **more}, cwd)

    def hook(self, call, *arguments, guard=GUARD, **options):
        stdin = json.dumps(call) if isinstance(call, dict) else call
        return run(
            guard, "hook", *arguments, stdin=stdin, env=self.env, cwd=self.project, **options
        )

    def rule(self, call):
        """The rule that refuses a call, or ""."""
        answer = json.loads(self.hook(call, "--dry-run").stdout)
        return answer["rule"] if answer["decision"] != "allow" else ""

    def policyc(self, *arguments, status=0):
        done = run(POLICYC, *arguments, env=self.env, cwd=self.project)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr
