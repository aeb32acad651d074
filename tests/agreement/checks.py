"""The assertions that the tests of each shell share."""

import unittest
from collections import Counter
from pathlib import Path

from agreement.compare import MODES, compare, generated
from support import SANITIZED

# The sanitized guard is slow to start, and the fuzzer gives it such scripts anyway.
SCRIPTS = 100 if SANITIZED else 2000


def scripts_in(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").split("\n")
    return [(line, line) for line in lines if line and not line.startswith("#")]


class AgreementCase(unittest.TestCase):
    def assert_agreement(self, mode, count):
        totals = Counter()
        reports = list(compare(MODES[mode], generated(MODES[mode], range(count)), totals))
        self.assertFalse(reports, "\n".join(reports[:3]))
        # A guard that refused everything, or knew no word, would agree with any shell.
        self.assertLess(totals["refused"], 0.06 * count)
        self.assertGreater(totals["calls"], count)
        if not MODES[mode].names_only:
            self.assertGreater(totals["calls known to the last word"], 0.7 * totals["calls"])
