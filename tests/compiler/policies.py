"""Writes small policies into a temp folder, and checks or builds them."""

import re
import unittest

from support import POLICYC, batch, run, temp_folder, write

POLICY = "unattended-policy.json"


def rule(command, decision="deny", id="my.rule", **keys):
    return {"id": id, "command": command, "decision": decision, "reason": "Because.", **keys}


def name_rule(match, decision="deny", id="my.names", **keys):
    return {"id": id, "match": match, "decision": decision, "reason": "Because.", **keys}


def path_rule(match, decision="deny", id="my.path", on=("write",), **keys):
    return name_rule(match, decision, id, on=list(on), **keys)


def pack(*rules):
    """Each rule's command is its hit."""
    documented = [
        {"instead": "Don't.", "examples": {"hit": [each["command"]], "miss": ["true"]}, **each}
        for each in rules
    ]
    return {"version": 1, "description": "A pack.", "rules": documented}


def table(programs, **keys):
    return {"version": 1, "programs": programs, **keys}


def messages(stderr):
    """The diagnostics without their places and excerpts."""
    return re.findall(r"^\S.*?:\d+:\d+: (.*)$", stderr, re.MULTILINE)


class PolicyTest(unittest.TestCase):
    maxDiff = None

    def folder(self):
        return temp_folder(self.addCleanup)

    def policy(self, content=None, files=None, **keys):
        """A policy folder. Unless `content` is given, it has only the shipped packs it names."""
        folder = self.folder()
        write(folder / POLICY, {"version": 1, "packs": [], **keys} if content is None else content)
        for name, text in (files or {}).items():
            write(folder / name, text)
        return folder

    def check(self, source):
        """Runs every check, and needs no other program."""
        return run(POLICYC, "rules", source)

    def assert_errors(self, source, *expected):
        """Exactly these messages, each given by a part of it."""
        done = self.check(source)
        found = messages(done.stderr)
        self.assertEqual((done.returncode, len(found)), (1, len(expected)), done.stderr)
        for part, message in zip(expected, found):
            self.assertIn(part, message)

    def build(self, source):
        out = self.folder()
        done = run(POLICYC, "build", source, "-o", out)
        self.assertEqual(done.returncode, 0, done.stderr)
        return out / "policy-guard"

    def assert_verdicts(self, guard, cases):
        """Each case is a call, and "DECISION" or "DECISION RULE"."""
        for (call, expected), answer in zip(cases, batch([call for call, _ in cases], guard)):
            with self.subTest(call=call):
                verdict = [answer["decision"], answer["rule"]]
                self.assertEqual(verdict[: len(expected.split())], expected.split())
