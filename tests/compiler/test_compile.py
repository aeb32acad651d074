"""policyc SRC -o DIR, the command line, init and rules."""

import json
import os
import re
import shutil

from policies import POLICY, PolicyTest, path_rule, rule

from support import BIN, POLICYC, ROOT, environment, run, succeed, write


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


class Compile(PolicyTest):
    def compile(self, source):
        out = self.folder() / "new" / "out"
        succeed(POLICYC, source, "-o", out)
        return out

    def test_same_sources_give_the_same_bytes_wherever_they_are(self):
        copy = shutil.copytree(ROOT / "policy-src", self.folder() / "elsewhere")
        first = contents(self.compile(ROOT / "policy-src"))
        self.assertTrue(first == contents(self.compile(copy / POLICY)))
        grammars = [path for path in (ROOT / "grammar").iterdir() if path.suffix in (".re", ".y")]
        expected = {f"{path.stem}.c" for path in grammars} | {"policy_tables.c", "launch_tables.c"}
        self.assertLessEqual(expected, set(first))
        for name, text in first.items():
            self.assertFalse(os.fsencode(BIN.parent) in text, name)

    def test_bom_and_crlf_change_nothing(self):
        text = json.dumps({"version": 1, "packs": [], "rules": [rule("x")]}, indent=1)
        clean = self.compile(self.policy(text))
        saved = self.compile(self.policy("\ufeff" + text.replace("\n", "\r\n") + "\r\n\r\n"))
        self.assertTrue(contents(clean) == contents(saved))

    def test_rows_name_their_source(self):
        tables = (self.compile(self.policy(rules=[rule("frob")])) / "policy_tables.c").read_text()
        self.assertTrue('/* "my.rule, unattended-policy.json:5" */' in tables)
        self.assertTrue(re.search(r'PG_SPACE\(KEY_PROGRAM, 0\).*/\* "frob"', tables))

    def test_earlier_output_is_kept(self):
        good = self.policy()
        out = self.compile(good)
        for path in out.iterdir():
            os.utime(path, (1, 1))
        before = contents(out)
        no_generators = environment(PATH=self.folder())
        for source, env, status, message in [
            (good, None, 0, ""),
            (self.policy(default="no"), None, 1, "unknown decision"),
            (self.policy(default="ask"), no_generators, 1, "cannot run lemon"),
        ]:
            done = run(POLICYC, source, "-o", out, env=env)
            self.assertEqual(done.returncode, status)
            self.assertIn(message, done.stderr)
            self.assertTrue(contents(out) == before)
            self.assertEqual({path.stat().st_mtime for path in out.iterdir()}, {1})

    def test_a_bad_policy_makes_no_folder(self):
        out = self.folder() / "out"
        self.assertEqual(run(POLICYC, self.policy("{}"), "-o", out).returncode, 1)
        self.assertFalse(out.exists())

    def test_missing_source_and_unusable_output(self):
        for source, out, message in [
            (self.folder(), self.folder(), "policyc init"),
            (self.policy(), write(self.folder() / "file", ""), "cannot make the folder"),
        ]:
            done = run(POLICYC, source, "-o", out)
            self.assertEqual(done.returncode, 1)
            self.assertIn(message, done.stderr)

    def test_without_its_shipped_files_it_refuses(self):
        stray = write(self.folder() / "bin/policyc", POLICYC.read_bytes(), 0o755)
        done = run(stray, "rules", self.policy(packs="all"))
        self.assertEqual(done.returncode, 1)
        self.assertIn("shipped policy is missing", done.stderr)

    def test_it_finds_its_files_through_a_link(self):
        link = self.folder() / "policyc"
        link.symlink_to(POLICYC)
        self.assertIn("git.stash-drop", succeed(link, "rules"))


class CommandLine(PolicyTest):
    def test_help_and_version(self):
        self.assertRegex(succeed(POLICYC, "--version"), r"^policyc \d+\.\d+\.\d+\n$")
        names = re.findall(r"^  policyc ([a-z]+)", succeed(POLICYC, "--help"), re.MULTILINE)
        self.assertLessEqual({"build", "init", "diff", "rules"}, set(names))
        for name in names:
            self.assertIn(f"usage: policyc {name}", succeed(POLICYC, name, "--help"))

    def test_bad_usage(self):
        for words, message in [
            ([], "see policyc --help"),
            (["biuld", "x", "-o", "y"], 'did you mean "build"'),
            (["frobnicate"], "unknown subcommand"),
            (["build", "x"], "-o DIR is missing"),
            (["build", "x", "-o"], "-o needs a value"),
            (["build", "x", "-o", "a", "-o", "b"], "given twice"),
            (["build", "x", "y", "-o", "a"], 'unexpected argument "y"'),
            (["diff", "a", "b"], "an argument is missing"),
            (["diff", "a", "b", "c", "--jsno"], 'did you mean "--json"'),
            (["diff", "a", "b", "c", "--json=1"], "takes no value"),
        ]:
            with self.subTest(words=words):
                done = run(POLICYC, *words, cwd=self.folder())
                self.assertEqual((done.returncode, done.stdout), (64, ""))
                self.assertIn(message, done.stderr)


class Init(PolicyTest):
    def test_it_starts_as_the_default_policy(self):
        folder = self.folder() / "my policy"
        succeed(POLICYC, "init", folder)
        done = self.check(folder)
        self.assertEqual((done.stdout, done.stderr), (succeed(POLICYC, "rules"), ""))
        self.assertTrue((folder / json.loads((folder / POLICY).read_text())["$schema"]).exists())
        self.assertEqual({path.name for path in folder.iterdir()}, {POLICY, "schema"})
        succeed(POLICYC, "init", folder, "--launcher")
        self.assertTrue((folder / "config/pi-package-lock.json").exists())
        self.assertTrue(list((folder / "profiles/providers").iterdir()))

    def test_it_replaces_nothing(self):
        folder = self.folder()
        lock = write(folder / "config/pi-package-lock.json", "mine")
        succeed(POLICYC, "init", folder, "--launcher")
        policy = write(folder / POLICY, "mine too")
        self.assertEqual(run(POLICYC, "init", folder).returncode, 1)
        succeed(POLICYC, "init", folder, "--launcher")
        self.assertEqual((lock.read_text(), policy.read_text()), ("mine", "mine too"))


class Rules(PolicyTest):
    def test_the_reference_is_current(self):
        current = succeed(POLICYC, "rules", ROOT / "policy-src")
        written = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
        self.assertTrue(written == current, "run: policyc rules policy-src > docs/rules.md")

    def test_text_stays_text(self):
        examples = {"hit": ["a | `b`"], "miss": [{"tool": "write", "path": "/b"}]}
        mine = path_rule(["/a"], reason="<b>*x*|\n`a|b`", examples=examples)
        page = succeed(POLICYC, "rules", self.policy(paths=[mine], regrade={"my.path": "ask"}))
        self.assertEqual(
            page.splitlines()[-1],
            r"| `my.path` | ask | \<b\>\*x\*\|\\n`a\|b` |  | `` a \| `b` `` |"
            " tool `write`, path `/b` |",
        )
