"""`check`, `explain` and `batch`: their output, their exit status and their bad input."""

import json
import os
import pty
import subprocess
import unittest
from pathlib import Path

from hooks import ASKED, DENIED, DENIED_RULE

from support import (
    CORPUS,
    CWD,
    GUARD,
    ROOT,
    batch,
    environment,
    parse_jsonl,
    read_jsonl,
    run,
    succeed,
    temp_folder,
)


def check(command, *options, subcommand="check"):
    return run(GUARD, subcommand, "--cwd", CWD, *options, "--", command)


def explain(command, *options):
    return check(command, *options, subcommand="explain").stdout


def answers(stdin, *options):
    return parse_jsonl(succeed(GUARD, "batch", *options, stdin=stdin))


class Check(unittest.TestCase):
    def test_the_status_is_the_verdict(self):
        for command, status, word in (("ls", 0, "allow"), (DENIED, 2, "deny"), (ASKED, 3, "ask")):
            for subcommand in ("check", "explain"):
                done = check(command, subcommand=subcommand)
                self.assertEqual(done.returncode, status)
                self.assertTrue(done.stdout.startswith(word), done.stdout)

    def test_json_is_batchs_answer_on_the_corpus(self):
        cases = read_jsonl(CORPUS)
        for case, answer in zip(cases, batch([case["command"] for case in cases])):
            self.assertEqual(answer["decision"], case["expect"], case)
            self.assertEqual(json.loads(check(case["command"], "--json").stdout), answer)

    def test_folders(self):
        self.assertEqual(check("rm -r ../other/a").returncode, 2)
        self.assertEqual(check("rm -r ../other/a", "--worktree=/home/dev/other").returncode, 0)
        relative = run(GUARD, "explain", "--cwd", "home/dev", "--json", "cat a", cwd="/")
        self.assertEqual(json.loads(relative.stdout)["effects"][0]["path"], "/home/dev/a")

    def test_tmpdir_is_scratch(self):
        argv = (GUARD, "check", "--cwd", CWD, "--", "rm -r /scratch/a")
        self.assertEqual(run(*argv).returncode, 2)
        self.assertEqual(run(*argv, env=environment(TMPDIR="/scratch")).returncode, 0)

    def test_links_are_followed(self):
        folder = temp_folder(self.addCleanup)
        (folder / "notes").symlink_to(".env")
        self.assertEqual(run(GUARD, "check", "--", "cat notes", cwd=folder).returncode, 2)

    def test_several_words_are_an_argument_list(self):
        self.assertEqual(run(GUARD, "check", "--", "sh", "-c", DENIED).returncode, 2)
        self.assertEqual(run(GUARD, "check", "--", "echo", "it's; " + DENIED).returncode, 0)

    def test_bad_usage(self):
        for arguments in (
            ["chek"],
            ["check"],
            ["check", "--"],
            ["check", "--cwd"],
            ["check", "--nonsense", "--", "ls"],
            ["check", "--cwd=/a", "--cwd=/b", "--", "ls"],
            ["batch", "file"],
        ):
            done = run(GUARD, *arguments)
            self.assertEqual((done.returncode, done.stdout), (64, ""), arguments)
            self.assertIn("--help", done.stderr)

    def test_help_and_version(self):
        self.assertIn("usage:", succeed(GUARD, "check", "--help"))
        self.assertRegex(
            succeed(GUARD, "--version"), r"^policy-guard [\d.]+ \(policy [0-9a-f]+\)\n"
        )


class Explain(unittest.TestCase):
    def test_it_marks_the_words_and_names_the_rules_line(self):
        lines = explain("echo \u00e9\t; cat .env").splitlines()
        at = lines.index("  echo \u00e9\\t; cat .env")
        self.assertEqual(lines[at + 1], " " * lines[at].index(".env") + "^^^^")
        self.assertIn("  cat .env", lines)
        self.assertIn(f"  read {CWD}/.env", lines)
        answer = json.loads(explain(DENIED, "--json"))
        self.assertIn(f"  Rule at {answer['file']}:{answer['line']}", lines)
        pack = (ROOT / "policy-src/packs" / Path(answer["file"]).name).read_text().split("\n")
        self.assertIn(DENIED_RULE, "".join(pack[answer["line"] - 1 : answer["line"] + 1]))

    def test_a_long_script_is_shown_around_the_words(self):
        shown = explain("echo a\n" * 50 + DENIED + "\necho b" * 50).split("would run")[0]
        self.assertEqual((shown.count("echo a"), shown.count("echo b")), (3, 3))

    def test_json_lists_commands_with_null_for_unknown_words(self):
        answer = json.loads(explain('x=1; echo "$x" "$y" | wc -l > "out/$y"', "--json"))
        self.assertEqual(
            answer["commands"], [{"argv": ["echo", "1", None]}, {"argv": ["wc", "-l"]}]
        )
        self.assertIn(
            {"on": ["write"], "path": f"{CWD}/out/\u2026", "known": False}
            | {"loss": "contents", "place": "here"},
            answer["effects"],
        )

    def test_colour_is_for_terminals_only(self):
        self.assertNotIn("\x1b", explain("cat '\x1b[31m' .env"))
        for variables, coloured in (({}, True), ({"NO_COLOR": "1"}, False)):
            ours, theirs = pty.openpty()
            argv = [GUARD, "explain", "--", DENIED]
            subprocess.run(argv, stdout=theirs, env=environment(**variables), check=False)
            self.assertEqual(b"\x1b[" in os.read(ours, 4096), coloured)
            os.close(ours)
            os.close(theirs)


class Batch(unittest.TestCase):
    def test_the_id_comes_back_as_given(self):
        ids = ["a\n\u00e9", 7, -1.5, None, True, [1, {"a": 2}], {}]
        found = batch([{"id": value, "command": "ls"} for value in ids] + [{"id": "bad"}, "ls"])
        self.assertEqual([answer["id"] for answer in found], [*ids, "bad", None])
        self.assertEqual(list(found[0]), ["id", "decision", "rule", "reason", "instead"])

    def test_tools(self):
        cases = [
            ({"tool": "bash", "command": DENIED}, "deny"),
            ({"tool": "read", "path": ".env"}, "deny"),
            ({"tool": "read", "path": "/etc/hosts"}, "allow"),
            *(({"tool": tool, "path": "a"}, "allow") for tool in ("write", "edit", "delete")),
            *(({"tool": tool, "path": "~/a"}, "deny") for tool in ("write", "edit", "delete")),
            ({"tool": "search", "path": "."}, "allow"),
            ({"tool": "search", "path": ".", "glob": ".env"}, "deny"),
            ({"tool": "fetch", "url": "https://example.com/"}, "allow"),
            ({"tool": "mcp", "name": "mcp__a__b"}, "allow"),
            ({"command": "bash"}, "allow"),
            ({"command": "bash", "unseen_keystrokes": True}, "deny"),
            ({"command": "rm -r ~/project/a", "home": "/home/other"}, "deny"),
            ({"command": "ls", "path": 1, "other": [{"command": DENIED}]}, "allow"),
        ]
        found = batch([call for call, _ in cases])
        self.assertEqual([(call, a["decision"]) for (call, _), a in zip(cases, found)], cases)

    def test_each_bad_line_gets_one_refusal_and_spoils_no_other(self):
        bad = [
            "",
            "{",
            "[]",
            "{}",
            '{"command":1}',
            '{"command":"a\\u0000"}',
            '{"command":"a\0"}',
            '{"command":"\udcff"}',
            '{"command":"ls","command":"ls"}',
            '{"command":"ls","cwd":"here"}',
            '{"command":"ls","home":1}',
            '{"command":"ls","unseen_keystrokes":1}',
            '{"tool":"run","command":"ls"}',
            '{"tool":"read"}',
        ]
        found = answers("".join(f'{line}\n{{"command":"ls"}}\n' for line in bad))
        self.assertEqual([a["rule"] for a in found], ["input.malformed", ""] * len(bad))

    def test_a_line_past_the_limit_is_skipped_to_its_end(self):
        start, end = '{"command":"ls","x":"', '"}'
        sizes = (32 << 20, (32 << 20) + 1, 40 << 20, 100)
        lines = [start + "x" * (size - len(start + end)) + end for size in sizes]
        found = answers("\n".join(lines))
        self.assertEqual([a["rule"] for a in found], ["", "input.limit", "input.limit", ""])

    def test_a_key_may_be_escaped(self):
        (answer,) = answers('{"\\u0063ommand":"cat \\u002eenv"}')
        self.assertEqual(answer["rule"], DENIED_RULE)

    def test_a_file_as_windows_saves_it(self):
        found = answers('\ufeff{"id":1,"command":"ls"}\r\n{"id":2,"command":"ls"}')
        self.assertEqual([(a["id"], a["decision"]) for a in found], [(1, "allow"), (2, "allow")])

    def test_it_answers_before_the_next_line_comes(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        with subprocess.Popen([GUARD, "batch"], env=environment(), **pipes) as guard:
            for number in range(3):
                guard.stdin.write(b'{"id":%d,"command":"ls"}\n' % number)
                self.assertEqual(json.loads(guard.stdout.readline())["id"], number)

    def test_matches_lists_each_rule_once(self):
        lines = [{"command": f"{DENIED}; {DENIED}; {ASKED}"}, {"command": "ls"}]
        found = answers("".join(json.dumps(line) + "\n" for line in lines), "--matches")
        self.assertEqual([a["matched"] for a in found], [[DENIED_RULE, "git.stash-drop"], []])
