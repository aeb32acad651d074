"""Every command that a real shell runs is listed by `explain`, or the script is refused."""

import unittest
from collections import Counter
from pathlib import Path

from agreement.compare import MODES, compare, covers, generated
from support import SANITIZED

# The sanitized guard is slow to start, and the fuzzer gives it these scripts anyway.
SCRIPTS = 100 if SANITIZED else 2000


def listed_in(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").split("\n")
    return [line for line in lines if line and not line.startswith("#")]


class Agreement(unittest.TestCase):
    def check_generated(self, name):
        mode, totals = MODES[name], Counter()
        reports = list(compare(mode, generated(mode, range(SCRIPTS)), totals))
        self.assertFalse(reports, "\n".join(reports[:3]))
        # A guard that refused everything, or knew no word, would agree with any shell.
        self.assertLess(totals["refused"], 0.06 * SCRIPTS)
        self.assertGreater(totals["calls"], 1.5 * SCRIPTS)
        self.assertGreater(totals["calls known to the last word"], 0.7 * totals["calls"])

    def test_bash(self):
        self.check_generated("bash")

    def test_earlier_misses(self):
        reports = list(compare(MODES["bash"], enumerate(listed_in("found.txt")), Counter()))
        self.assertFalse(reports, "\n".join(reports))

    def test_the_comparison_can_fail(self):
        self.assertTrue(covers(["zork", None, "*.x", "c"], ["zork", "1", "2", "a.x", "b.x", "c"]))
        self.assertFalse(covers(["zork", "a"], ["zork", "a", "b"]))
        self.assertFalse(covers(["zork", None, "a"], ["zork", "b"]))
        self.assertFalse(covers(["zork", "*.x"], ["zork", "a.y"]))
        self.assertFalse(covers([None], ["zork"]))
