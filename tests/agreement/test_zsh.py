"""The guard reads commands as bash does. This is how far that holds when zsh runs them."""

from collections import Counter

from agreement.checks import SCRIPTS, AgreementCase, scripts_in
from agreement.compare import MODES, compare
from support import batch


class Zsh(AgreementCase):
    def test_words_agree_in_the_shared_dialect(self):
        self.assert_agreement("zsh", SCRIPTS // 2)

    def test_no_call_is_hidden_in_the_whole_grammar(self):
        self.assert_agreement("zsh-names", SCRIPTS // 2)

    def test_the_documented_differences_are_real(self):
        scripts = scripts_in("zsh-differs.txt")
        reports = list(compare(MODES["zsh"], scripts, Counter()))
        self.assertEqual([r.split(": not listed")[0] for r in reports], [s for s, _ in scripts])

    def test_its_own_ways_to_run_a_command_are_refused(self):
        forms = ["=rm -rf ~", "noglob rm -rf ~", "repeat 2 rm -rf ~", "echo ${(e)x}", "echo ${~x}"]
        forms += ["echo *(e:rm -rf ~:)", "cat =(rm -rf ~)", "foreach a (1) rm -rf ~; end"]
        self.assertEqual([a["decision"] for a in batch(forms)], ["deny"] * len(forms))
