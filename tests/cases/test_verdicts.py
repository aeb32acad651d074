"""Runs every *.jsonl beside this file, and the 40-command corpus, through the built guard.

A case is a batch line with "expect" (allow, ask, deny, or block for either refusal) and,
optionally, the "rule" that must decide it.
"""

import json
import unittest
from pathlib import Path

from support import CORPUS, GUARD, batch, environment, read_jsonl, run, succeed

CASE_FILES = sorted(Path(__file__).parent.glob("*.jsonl"))

ACCEPTED = {"allow": {"allow"}, "ask": {"ask"}, "deny": {"deny"}, "block": {"ask", "deny"}}
EXIT_CODES = {"allow": 0, "deny": 2, "ask": 3}


def holds(case, answer):
    wanted_rule = case.get("rule", answer["rule"])
    return answer["decision"] in ACCEPTED[case["expect"]] and answer["rule"] == wanted_rule


def subject(case):
    return case.get("command") or case.get("path") or case.get("name")


def mismatches(path):
    cases = read_jsonl(path)
    return [
        f"{path.name}:{number}: {json.dumps(subject(case))}: "
        f"expected {case['expect']} {case.get('rule') or ''}, "
        f"got {answer['decision']} {answer['rule'] or ''}"
        for number, (case, answer) in enumerate(zip(cases, batch(cases)), 1)
        if not holds(case, answer)
    ]


class Cases(unittest.TestCase):
    def test_each_file_through_batch(self):
        self.assertTrue(CASE_FILES)
        for path in [*CASE_FILES, CORPUS]:
            with self.subTest(path.name):
                if wrong := mismatches(path):
                    self.fail("\n" + "\n".join(wrong))

    def test_each_refusal_tells_the_agent_what_to_do(self):
        cases = [case for path in CASE_FILES for case in read_jsonl(path)]
        refusals = [answer for answer in batch(cases) if answer["decision"] != "allow"]
        self.assertTrue(refusals)
        silent = [a for a in refusals if not (a["rule"] and a["reason"] and a["instead"])]
        self.assertEqual(silent, [])


class Corpus(unittest.TestCase):
    def setUp(self):
        self.cases = read_jsonl(CORPUS)
        self.assertEqual(len(self.cases), 40)

    def test_check_agrees_with_batch(self):
        for case, answer in zip(self.cases, batch(self.cases)):
            with self.subTest(case["id"]):
                done = run(GUARD, "check", "--json", "--cwd", case["cwd"], "--", case["command"])
                self.assertEqual(done.returncode, EXIT_CODES[case["expect"]])
                self.assertEqual(json.loads(done.stdout)["rule"], answer["rule"])

    def test_claude_hook_agrees_with_batch(self):
        for case, answer in zip(self.cases, batch(self.cases)):
            with self.subTest(case["id"]):
                attended = self.claude_reply(case, "--attended")
                unattended = self.claude_reply(case)
                if case["expect"] == "allow":
                    self.assertEqual((attended, unattended), ({}, {}))
                    continue
                asked = attended["hookSpecificOutput"]
                self.assertEqual(asked["permissionDecision"], case["expect"])
                self.assertIn(answer["rule"], asked["permissionDecisionReason"])
                self.assertEqual(unattended["hookSpecificOutput"]["permissionDecision"], "deny")

    def claude_reply(self, case, *options):
        payload = {
            "hook_event_name": "PreToolUse",
            "tool_name": "Bash",
            "tool_input": {"command": case["command"]},
            "cwd": case["cwd"],
        }
        # A file as the state folder keeps these refusals out of any audit log.
        env = environment(CLAUDE_PROJECT_DIR=case["cwd"], XDG_STATE_HOME="/dev/null")
        reply = succeed(GUARD, "hook", "claude", *options, stdin=json.dumps(payload), env=env)
        return json.loads(reply)
