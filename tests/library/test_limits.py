"""Each limit of docs/limits.md, at the limit and one past it, under a 256 MiB cap on memory."""

import json
import resource
import unittest

from support import CWD, GUARD, HOME, SANITIZED, succeed

MIB = 1 << 20
HARMFUL = "rm -rf /srv/data"


def cap_memory():
    if not SANITIZED:  # ASan reserves terabytes
        resource.setrlimit(resource.RLIMIT_AS, (256 * MIB, 256 * MIB))


def rule_for(command):
    line = json.dumps({"command": command, "cwd": CWD, "home": HOME}) + "\n"
    return json.loads(succeed(GUARD, "batch", stdin=line, preexec_fn=cap_memory))["rule"]


def numbered(pattern, count):
    return "".join(pattern.replace("N", str(number)) for number in range(count))


class Limits(unittest.TestCase):
    def assert_limit(self, build, limit):
        self.assertEqual(rule_for(build(limit)), "")
        self.assertEqual(rule_for(build(limit + 1)), "input.limit")

    def test_command_length(self):
        self.assert_limit(lambda size: "echo ".ljust(size, "a"), MIB)

    def test_path_length(self):
        self.assert_limit(lambda size: "touch " + "a" * size, 4096)

    def test_nesting(self):
        kinds = [("( ", " )"), ("{ ", "; }"), ("echo $(", ")"), ("if a; then ", "; fi")]
        kinds += [("env ", ""), ("eval ", ""), ("while a; do ", "; done"), ("cat <(", ")")]
        for before, after in kinds:
            with self.subTest(before):
                self.assert_limit(lambda n, b=before, a=after: b * n + "ls" + a * n, 64)
                self.assertEqual(rule_for(before * 50_000 + "ls" + after * 50_000), "input.limit")
                self.assertEqual(
                    rule_for(before * 64 + HARMFUL + after * 64), "files.delete-outside"
                )

    def test_words_from_braces(self):
        self.assert_limit(lambda n: "echo {" + ",".join(["a"] * n) + "}", 16384)
        self.assert_limit(lambda n: f"echo {{1..{n}}}", 1_000_000)
        self.assertEqual(rule_for("echo " + "{a,b}" * 40), "input.limit")
        self.assertEqual(rule_for("echo " + "{1..999}" * 3), "input.limit")

    def test_expanded_word_length(self):
        doubled = "x=" + "a" * 1024 + "; x=$x$x" * 12
        self.assertEqual(rule_for(doubled), "")
        self.assertEqual(rule_for(doubled + "; x=${x}a"), "input.limit")

    def test_values_of_one_variable(self):
        def one_of(count):
            return "d=d; " + numbered("a && d=dN; ", count - 1) + "rm -rf $d"

        self.assertEqual(rule_for(one_of(64)), "")
        self.assertEqual(rule_for(one_of(65)), "shell.opaque")

    def test_multiplied_work(self):
        self.assertEqual(rule_for("for a in {1..50}; do " * 2 + "ls" + "; done" * 2), "")
        self.assertEqual(rule_for("for a in {1..50}; do " * 9 + "ls" + "; done" * 9), "input.limit")
        calls = "".join(f"f{n}() {{ f{n + 1}; f{n + 1}; }}; " for n in range(40)) + "f0"
        self.assertEqual(rule_for(calls), "input.limit")
        choices = numbered("vN=a; b && vN=c; ", 30) + "echo" + numbered(" $vN", 30)
        self.assertEqual(rule_for(choices), "")

    def test_large_commands_are_judged_to_the_last_word(self):
        shapes = {
            "heredoc": "cat > notes <<END\n" + "a line of $USER's text\n" * 35_000 + "$(LAST)\nEND",
            "chain": numbered("touch fN && ", 5000) + "LAST",
            "lines": numbered("echo N >> notes\n", 5000) + "LAST",
            "pipeline": numbered("grep -v wN | ", 5000) + "LAST",
            "assignments": numbered("vN=$(date) && ", 5000) + "LAST",
            "folders": numbered("cd dN && make && cd .. && ", 5000) + "LAST",
            "subshells": numbered("(cd dN; make > log); ", 5000) + "LAST",
            "loop": "for f in" + numbered(" fN", 20_000) + "; do rm $f; done; LAST",
            "the most commands": "a;" * (MIB // 2 - 20) + "LAST",
            "the most words": "a " * (MIB // 2 - 20) + "; LAST",
        }
        for name, shape in shapes.items():
            with self.subTest(name):
                self.assertEqual(rule_for(shape.replace("LAST", "ls")), "")
                self.assertEqual(rule_for(shape.replace("LAST", HARMFUL)), "files.delete-outside")
        for program in ("rm -f", "touch", "cp -t out", "chmod +x", "sed -i s/a/b/"):
            with self.subTest(program):
                operands = program + numbered(" build/fN.o", 20_000)
                self.assertEqual(rule_for(operands), "")
                self.assertNotIn(rule_for(operands + " ~/.ssh/id_rsa"), ("", "input.limit"))
