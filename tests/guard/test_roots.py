"""The folders that the user gave a host, and that every way of asking agrees on them."""

import json
import sys
import unittest

from hooks import HomeTest

from support import GUARD, run, succeed, write

OUTSIDE = "files.write-outside"
# Stands for a host: it has its own arguments, and starts its hook through a shell.
HOST = """
import subprocess, sys
subprocess.run(["sh", "-c", '"$0" hook --dry-run || :', sys.argv[1]])
"""


def lines(*entries):
    return "".join(json.dumps(entry) + "\n" for entry in entries)


def claude_record(*folders):
    snapshot = {"additionalWorkingDirectories": list(map(str, folders))}
    return {"type": "attachment", "attachment": {"type": "environment", "snapshot": snapshot}}


class Roots(HomeTest):
    def rule_with(self, host, transcript, command="touch ../other/a"):
        path = write(self.home / "transcript.jsonl", transcript)
        return self.rule(self.shell(host, command) | {"transcript_path": str(path)})

    def test_only_the_hosts_own_latest_record_counts(self):
        given = claude_record(self.other)
        long = {"type": "user", "text": "a" * (3 << 20)}
        for transcript, rule in (
            (lines(given), ""),
            (lines(long, *[{"text": "a" * 999}] * 2000, given, long) + '{"cut', ""),
            (lines(given, claude_record()), OUTSIDE),
            (lines({"type": "user", "toolUseResult": given, "text": lines(given)}), OUTSIDE),
            (" " * (1 << 20) + lines(given), OUTSIDE),
            (lines(claude_record("/", self.home, "../other")), OUTSIDE),
        ):
            self.assertEqual(self.rule_with("claude", transcript), rule, transcript[-200:])

    def test_codexs_records(self):
        def profile(access):
            entry = {"path": {"type": "path", "path": str(self.other)}, "access": access}
            return {"permission_profile": {"file_system": {"entries": [entry]}}}

        for kind, payload, rule in (
            ("session_meta", {"runtime_workspace_roots": [str(self.other)]}, ""),
            ("turn_context", {"sandbox_policy": {"writable_roots": [str(self.other)]}}, ""),
            ("turn_context", profile("write"), ""),
            ("turn_context", profile("read"), OUTSIDE),
        ):
            self.assertEqual(
                self.rule_with("codex", lines({"type": kind, "payload": payload})), rule
            )

    @unittest.skipUnless(sys.platform == "linux", "the command line is read from /proc")
    def test_the_hosts_command_line(self):
        for host, words, rule in (
            ("copilot", ["--add-dir", "../other"], ""),
            ("copilot", [f"--add-dir={self.other}"], ""),
            ("copilot", ["--add-dir", "sub", "../other"], OUTSIDE),
            ("copilot", ["-p", "use --add-dir ../other"], OUTSIDE),
            ("copilot", ["--", "--add-dir", "../other"], OUTSIDE),
            ("gemini", ["--include-directories", "sub,../other"], ""),
            ("claude", ["--add-dir", "sub", "../other"], ""),
            ("claude", ["--add-dir", "sub", "-p", "../other"], OUTSIDE),
            ("pi", ["--add-dir", "../other"], OUTSIDE),
        ):
            call = json.dumps(self.shell(host, "touch ../other/a"))
            argv = [sys.executable, "-c", HOST, GUARD, *words]
            answer = succeed(*argv, stdin=call, env=self.env, cwd=self.project)
            self.assertEqual(json.loads(answer)["rule"], rule, (host, words))

    def test_check_batch_replay_and_the_hooks_agree(self):
        def guard(*words, **options):
            return json.loads(run(GUARD, *words, env=self.env, cwd=self.project, **options).stdout)

        given = claude_record(self.other)
        both = {"workspace_roots": [str(self.project), str(self.other)]}
        for command, rule in (
            ("touch a ../other/a", ""),
            ("touch ../third/a", OUTSIDE),
            ("rm -rf ../other", "files.delete-worktree"),
            ("touch ../other/a; cat .env", "secrets.env-file"),
        ):
            use = {"type": "tool_use", "name": "Bash", "input": {"command": command}}
            entry = {"type": "assistant", "cwd": str(self.project), "message": {"content": [use]}}
            past = write(self.home / "past.jsonl", lines(given, entry))
            groups = json.loads(self.policyc("replay", past, "--json"))["groups"]
            rules = [
                guard("check", "--json", "--root", "../other", "--", command)["rule"],
                guard("batch", stdin=lines({"command": command, "roots": [str(self.other)]}))[
                    "rule"
                ],
                groups[0]["rule"] if groups else "",
                self.rule_with("claude", lines(given), command),
                self.rule(self.shell("cursor", command) | both),
            ]
            self.assertEqual(rules, [rule] * 5, command)
        for roots in ("/a", ["a"], [1]):
            answer = guard("batch", stdin=lines({"command": "ls", "roots": roots}))
            self.assertEqual(answer["rule"], "input.malformed")
