"""`policyc replay`. The end-to-end tests also replay what the real hosts have just written."""

import json

from hooks import DENIED, DENIED_RULE, HomeTest

from support import write


class Replay(HomeTest):
    def transcript(self, name, entries):
        return write(self.home / name, "".join(json.dumps(entry) + "\n" for entry in entries))

    def claude(self, command, cwd=None):
        call = {"type": "tool_use", "name": "Bash", "input": {"command": command}}
        content = [{"type": "text", "text": DENIED + "\ud800"}, call]
        return {
            "type": "assistant",
            "cwd": str(cwd or self.project),
            "message": {"content": content},
        }

    def refusals(self, *arguments):
        report = json.loads(self.policyc("replay", "--json", *arguments))
        calls = [call for group in report["groups"] for call in group["calls"]]
        return report["calls"], sorted((call["line"], call["rule"]) for call in calls)

    def test_claude(self):
        entries = [
            {"type": "summary"},
            self.claude("rm -r build"),
            self.claude(DENIED),
            self.claude("rm -r build", self.other),
        ]
        self.transcript(".claude/projects/a/b.jsonl", entries)
        self.assertEqual(self.refusals(), (3, [(3, DENIED_RULE), (4, "files.delete-outside")]))
        text = self.policyc("replay", self.home / ".claude")
        self.assertIn("Of 3 calls in 1 transcript, the default policy would have refused 2", text)
        self.assertIn(f"Bash: {DENIED}", text)
        self.assertFalse(self.log.exists())

    def test_codex(self):
        def function(name, **arguments):
            return {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}

        patch = "*** Begin Patch\n*** Add File: ../a\n+\n*** End Patch"
        items = [
            function("exec_command", cmd="rm -r build"),
            function("exec_command", cmd="rm -r build", workdir="../other"),
            function("shell", command=["bash", "-lc", DENIED]),
            function("shell", command=["echo", "a; " + DENIED]),
            function("shell", command=["apply_patch", patch]),
            {"type": "custom_tool_call", "name": "apply_patch", "input": patch},
            {"type": "local_shell_call", "action": {"command": ["cat", ".env"]}},
            {"type": "function_call_output", "output": DENIED},
        ]
        start = {"type": "session_meta", "payload": {"cwd": str(self.project)}}
        entries = [start, *({"type": "response_item", "payload": item} for item in items)]
        self.transcript(".codex/sessions/2026/a.jsonl", entries)
        outside = "files.write-outside"
        refused = [(3, "files.delete-outside"), (4, DENIED_RULE), (6, outside), (7, outside)]
        self.assertEqual(self.refusals(), (7, [*refused, (8, DENIED_RULE)]))

    def test_pi(self):
        calls = [
            {"type": "toolCall", "name": "read", "arguments": {"path": p}} for p in ("a", "@.env")
        ]
        entries = [
            {"type": "session", "cwd": str(self.project)},
            {"type": "message", "message": {"role": "assistant", "content": calls}},
        ]
        self.transcript(".pi/agent/sessions/a/b.jsonl", entries)
        self.assertEqual(self.refusals(), (2, [(2, DENIED_RULE)]))

    def test_another_policy(self):
        rule = {"id": "team.make", "command": "make", "decision": "deny", "reason": "No."}
        policy = write(
            self.home / "unattended-policy.json", {"version": 1, "packs": [], "rules": [rule]}
        )
        path = self.transcript("a.jsonl", [self.claude(DENIED), self.claude("make")])
        self.assertEqual(self.refusals(path, "--policy", policy), (2, [(2, "team.make")]))

    def test_a_long_transcript_is_read_to_its_end(self):
        entries = [self.claude("echo " + "a" * 5000)] * 2000 + [self.claude(DENIED)]
        path = self.transcript("a.jsonl", entries)
        self.assertRegex(self.policyc("replay", path), "Of 2001 calls .* refused 1 ")

    def test_damage_is_reported_and_hides_nothing_else(self):
        line = json.dumps(self.claude("TOKEN=hunter2 " + DENIED))
        path = write(self.home / "a.jsonl", f"\ufeff{line}\r\n\r\n{line[:40]}\r\n{line}")
        text = self.policyc("replay", path, write(self.home / "b.jsonl", "notes\n"))
        for part in ("refused 2", "TOKEN=***", "1 damaged line", "1 file of no known host"):
            self.assertIn(part, text)

    def test_nothing_to_replay_is_an_error(self):
        self.assertIn("found no transcript", self.policyc("replay", status=1))
        self.assertIn("absent.jsonl", self.policyc("replay", "absent.jsonl", status=1))
