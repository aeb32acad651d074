"""Measures the default policy on 6,000 commands that agents really ran.

`./dev corpora FOLDER` runs this, with the folder of agent-commands.jsonl in PG_CORPORA.
A refusal that right-refusals.txt does not list counts as false until someone reads and lists it.
"""

import hashlib
import os
import unittest
from collections import Counter
from pathlib import Path

from support import batch, read_jsonl

MAX_REFUSED_SHARE = 0.02
MAX_OPAQUE_SHARE = 0.003
MAX_FALSE_REFUSALS = 6


def digest(command):
    return hashlib.sha256(command.encode()).hexdigest()[:10]


def read_right_refusals():
    lines = Path(__file__).with_name("right-refusals.txt").read_text().splitlines()
    return {line.split()[0] for line in lines if not line.startswith("#")}


class RealCommands(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        calls = read_jsonl(Path(os.environ["PG_CORPORA"], "agent-commands.jsonl"))
        cls.total = len(calls)
        cls.refusals = [
            (call["command"], answer["rule"])
            for call, answer in zip(calls, batch(calls))
            if answer["decision"] != "allow"
        ]
        cls.by_rule = Counter(rule for _, rule in cls.refusals)
        cls.right = read_right_refusals()
        for rule, count in cls.by_rule.most_common():
            print(f"{count:4} {rule}")

    def test_every_command_is_read(self):
        self.assertEqual(self.total, 6000)
        self.assertFalse({"shell.syntax", "input.limit", "input.malformed"} & set(self.by_rule))

    def test_few_are_refused(self):
        self.assertLessEqual(len(self.refusals), MAX_REFUSED_SHARE * self.total)

    def test_few_are_opaque(self):
        self.assertLessEqual(self.by_rule["shell.opaque"], MAX_OPAQUE_SHARE * self.total)

    def test_few_refusals_are_false(self):
        false = [
            f"{digest(command)} {rule}: {command!r}"
            for command, rule in self.refusals
            if digest(command) not in self.right
        ]
        self.assertLessEqual(len(false), MAX_FALSE_REFUSALS, "\n" + "\n".join(false))

    def test_the_harmful_ones_stay_refused(self):
        self.assertEqual(self.right - {digest(command) for command, _ in self.refusals}, set())
