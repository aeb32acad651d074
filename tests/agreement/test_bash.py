"""Every command that bash runs is listed by `explain`, or the script is refused."""

from collections import Counter

from agreement.checks import SCRIPTS, AgreementCase, scripts_in
from agreement.compare import MODES, compare, covers


class Bash(AgreementCase):
    def test_generated_scripts(self):
        self.assert_agreement("bash", SCRIPTS)

    def test_earlier_misses(self):
        reports = list(compare(MODES["bash"], scripts_in("found.txt"), Counter()))
        self.assertFalse(reports, "\n".join(reports))

    def test_the_comparison_can_fail(self):
        self.assertTrue(covers(["zork", None, "*.x", "c"], ["zork", "1", "2", "a.x", "b.x", "c"]))
        self.assertFalse(covers(["zork", "a"], ["zork", "a", "b"]))
        self.assertFalse(covers(["zork", None, "a"], ["zork", "b"]))
        self.assertFalse(covers(["zork", "*.x"], ["zork", "a.y"]))
        self.assertFalse(covers([None], ["zork"]))
