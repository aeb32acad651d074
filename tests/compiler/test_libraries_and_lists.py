"""A policy adds to the script libraries, the scratch folders and the token prefixes."""

import json
import re

from policies import PolicyTest, rule

from support import ROOT, environment, read_jsonl, succeed

MANUAL = (ROOT / "docs/libraries.md").read_text(encoding="utf-8")


def library(**objects):
    return {"libraries/mine.json": {"version": 1, "objects": objects}}


def python(code):
    return f"python3 -c '{code}'"


class Libraries(PolicyTest):
    def test_the_manuals_example(self):
        example = re.search(r"```json\n(.*?)```", MANUAL, re.DOTALL)[1]
        guard = self.build(self.policy(packs="all", files={"libraries/team.json": example}))
        self.assert_verdicts(
            guard,
            [
                (python('from teamtools import wipe; wipe("/etc")'), "deny files.delete-outside"),
                (python('import teamtools as t; t.purge("build")'), "allow"),
                (python('import teamtools; teamtools.archive("src", "/etc/a")'), "deny"),
                (python('import teamtools; teamtools.archive("/etc/hosts", "a")'), "allow"),
                (python('import teamtools; teamtools.run("cat .env")'), "deny secrets.env-file"),
                (python("import teamtools; teamtools.reset_database()"), "deny"),
                (python('import othertools; othertools.wipe("/etc")'), "allow"),
            ],
        )

    def test_the_manual_names_every_object_and_action(self):
        header = (ROOT / "runtime/tables/library.h").read_text()
        words = set(re.findall(r'X\(\w+, "(.*?)"', header))
        self.assertIn("copy-tree", words)
        self.assertEqual(words - set(re.findall(r"`([a-z-]+)`", MANUAL)), set())

    def test_an_own_member_replaces_only_the_shipped_one_of_its_name(self):
        files = library(
            shutil={"members": {"rmtree": "text"}}, other={"members": {"zap": "delete"}}
        )
        self.assert_verdicts(
            self.build(self.policy(packs=["files"], files=files)),
            [
                (python('import shutil; shutil.rmtree("/etc")'), "allow"),
                (python('import shutil; shutil.move("/etc", "a")'), "deny"),
                ("php -r 'zap(\"/etc/a\");'", "deny files.delete-outside"),
            ],
        )

    def test_what_would_never_match_is_an_error(self):
        for objects, message in [
            ({"mine": {"members": {"a": "delete"}}}, 'no member leads to the object "mine"'),
            ({"python": {"members": {"a.b": "delete"}}}, "a member is one plain name"),
            ({"python": {"members": {"a": "delte"}}}, 'did you mean "delete"'),
            ({"python": {"members": {"a": {"object": "shutl"}}}}, 'did you mean "shutil"'),
            ({"python": {"members": {"a": ["read...", "write"]}}}, "only the last role"),
            ({"python": {"members": {"a b": "read", "b": "write"}}}, 'repeated member "b"'),
            ({"python": {"call": "delete"}}, "is built in"),
            ({"other": {"members": {"a": "copy"}}}, "only a call's first argument"),
        ]:
            with self.subTest(message):
                self.assert_errors(self.policy(files=library(**objects)), message)


class Lists(PolicyTest):
    def test_scratch_folders_are_added_to_the_shipped_ones(self):
        files = {"lists/mine.json": {"version": 1, "scratch_folders": ["/builds/*/tmp"]}}
        source = self.policy(packs=["files"], files=files, scratch_folders=["~/junk"])
        verdicts = {
            "allow": ["~/junk/a", "/builds/7/tmp/a", "/tmp/a"],
            "deny": ["~/junk", "~/junkyard/a", "/builds/7/a", "/builds/7/8/tmp/a"],
        }
        self.assert_verdicts(
            self.build(source),
            [(f"rm -r {path}", verdict) for verdict in verdicts for path in verdicts[verdict]],
        )

    def test_token_prefixes_are_masked_in_the_log(self):
        guard = self.build(self.policy(rules=[rule("frob")], token_prefixes=["acme_"]))
        home = self.folder()
        command = "frob acme_abcdefghijklmnop ghp_abcdefghijklmnop other_abcdefghijklmnop"
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "cwd": str(home)}
        payload = json.dumps({"hook_event_name": "PreToolUse", **call})
        succeed(guard, "hook", "claude", stdin=payload, env=environment(HOME=home))
        (record,) = read_jsonl(home / ".local/state/policy-guard/audit.jsonl")
        self.assertEqual(record["input"], "frob *** *** other_abcdefghijklmnop")

    def test_bad_entries(self):
        for key, entry, message in [
            ("scratch_folders", "~", "HOME cannot be scratch"),
            ("scratch_folders", "/home/someone", "HOME cannot be scratch"),
            ("scratch_folders", "/", "cannot be scratch"),
            ("scratch_folders", "junk", "begins with / or ~/"),
            ("scratch_folders", "/a/../etc", 'without ".", ".."'),
            ("scratch_folders", "/a/*", "is no glob"),
            ("token_prefixes", "a", "a token prefix is"),
        ]:
            with self.subTest(entry):
                self.assert_errors(self.policy(**{key: [entry]}), message)
