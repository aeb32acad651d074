"""The man pages and the three shells' completions say what each program's --help says."""

import re
import unittest
from pathlib import Path

from support import BIN, ROOT, environment, run, succeed, temp_folder

PROGRAMS = ("policyc", "policy-guard", "policy-launch")
OPTION = re.compile(r"(?<![\w-])--?[a-z][a-z-]*")
GENERAL = {"--help", "--version"}


def synopsis(program, text):
    """Each subcommand's options. Those of the form without a subcommand are under SRC."""
    launch = re.search(r"where LAUNCH is (.*)", text)
    forms = re.findall(rf"^(?:usage:)? +{program} ([a-z]+|SRC)\b(.*)", text, re.MULTILINE)
    return {
        name: set(OPTION.findall(rest.replace("LAUNCH", launch[1] if launch else "")))
        for name, rest in forms
    }


def usage(program):
    return synopsis(program, succeed(BIN / program, "--help"))


def shipped(kind):
    return {path.stem for path in (ROOT / "policy-src/profiles" / kind).glob("*.json")}


def hosts(program):
    listed = re.search(r"claude, .*opencode", succeed(BIN / program, "--help"))[0]
    return set(re.split(r", | or ", listed))


class ManPages(unittest.TestCase):
    def sections(self, program):
        page = ROOT / f"packaging/man/{program}.1"
        done = run("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n", page)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        parts = re.split(r"^([A-Z][A-Z ]+)\n", done.stdout, flags=re.MULTILINE)
        return dict(zip(parts[1::2], parts[2::2]))

    def test_each_subcommand_and_option_is_listed_and_described(self):
        for program in PROGRAMS:
            with self.subTest(program):
                expected, sections = usage(program), self.sections(program)
                self.assertEqual(synopsis(program, sections["SYNOPSIS"]), expected)
                for section, names in (
                    ("COMMANDS", expected.keys() - {"SRC"}),
                    ("OPTIONS", set().union(*expected.values())),
                ):
                    described = re.findall(r"^ {7}(\S+)", sections[section], re.MULTILINE)
                    self.assertEqual(set(described), names)


class Completions(unittest.TestCase):
    def expectations(self):
        lines = {}
        for program in PROGRAMS:
            forms = usage(program)
            lines[f"{program} "] = forms.keys() - {"SRC"}
            lines[f"{program} --"] = GENERAL
            lines.update({f"{program} {name} -": options for name, options in forms.items()})
        for name in ("install", "uninstall", "doctor"):
            lines[f"policyc {name} "] = hosts("policyc") | {"all"}
        lines["policy-guard hook c"] = {name for name in hosts("policy-guard") if name[0] == "c"}
        for option in ("provider", "core", "broker"):
            lines[f"policy-launch run --{option} "] = shipped(f"{option}s")
        return lines

    def check(self, shell, *options):
        home = temp_folder(self.addCleanup)
        (home / "empty").mkdir()
        expected = self.expectations()
        driver = Path(__file__).with_name(f"complete.{shell}")
        folder = ROOT / "packaging/completions" / shell
        env = environment(HOME=home, TERM="xterm", PATH=f"{BIN}:{environment()['PATH']}")
        rows = succeed(shell, *options, driver, folder, *expected, env=env, cwd=home / "empty")
        self.assertEqual(rows.count("\n"), len(expected))
        for line, row in zip(expected, rows.splitlines()):
            with self.subTest(line):
                # Shells differ on whether options show before a dash is typed.
                offered = {word for word in row.split() if line[-1] == "-" or word[0] != "-"}
                self.assertEqual(offered, expected[line])

    def test_bash(self):
        self.check("bash")

    def test_zsh(self):
        self.check("zsh", "-f")

    def test_fish(self):
        self.check("fish")
