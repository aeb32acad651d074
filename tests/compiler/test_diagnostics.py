"""What policyc says about a bad policy."""

import json

from policies import POLICY, PolicyTest, messages, name_rule, pack, path_rule, rule, table

TOOL = {
    "programs/mine.json": table(
        {"frob": {"options": {"-f --force": "flag", "-m": "text"}, "subcommands": {"rm": {}}}}
    )
}


def without(mapping, key):
    return {name: value for name, value in mapping.items() if name != key}


class Form(PolicyTest):
    def test_place_source_line_caret_and_suggestion(self):
        source = self.policy('{ "version": 1,\n\t"description": "é", "defualt": "deny" }\n')
        self.assertEqual(
            self.check(source).stderr,
            f'{source / POLICY}:2:22: unknown key "defualt"; did you mean "default"?\n'
            '    2 |  "description": "é", "defualt": "deny" }\n'
            "      |                      ^~~~~~~~~\n",
        )

    def test_every_error_in_one_run_in_file_order(self):
        source = self.policy("""{ "regrade": { "shell.opaqe": "ask" },
            "version": 2, "packs": ["gti"], "audit": "all", "audit": "off",
            "rules": [ { "id": "a", "command": "git push", "decision": "denny", "reason": "x" },
                       { "id": "a", "command": "git push", "decision": "deny", "reason": "x",
                         "options": ["--froce"], "reson": "x" } ],
            "default": "ask", "default": "ask" }""")
        self.assert_errors(
            source,
            'unknown rule id "shell.opaqe"; did you mean "shell.opaque"?',
            "version 2 is later",
            'unknown pack "gti"; did you mean "git"?',
            'repeated key "audit"',
            'unknown decision "denny"; did you mean "deny"?',
            'repeated id "a"; it is also on line 3',
            'unknown option "--froce" of "git push"; did you mean "--force"?',
            'unknown key "reson"; did you mean "reason"?',
            'repeated key "default"',
        )

    def test_a_broken_file_does_not_hide_another(self):
        source = self.policy(files={"packs/a.json": "{,}"}, packs=["a"], default="no")
        self.assert_errors(source, "expected a key", 'unknown decision "no"')

    def test_bom_and_crlf_keep_the_place(self):
        text = '{ "a": 1,\n  "version": 1, "b": 2 }\n'
        clean, saved = self.policy(text), self.policy("\ufeff" + text.replace("\n", "\r\n"))
        self.assertEqual(
            self.check(saved).stderr.replace(str(saved), str(clean)), self.check(clean).stderr
        )
        self.assertIn(":1:3: ", self.check(saved).stderr)

    def test_control_characters_do_not_reach_the_terminal(self):
        source = self.policy('{"version": 1, "\\u001b[2J\u202e": 1}')
        stderr = self.check(source).stderr
        self.assertIn("\\x1b[2J", stderr)
        self.assertNotRegex(stderr, "[\x1b\u202e]")

    def test_a_long_line_is_cut(self):
        source = self.policy(json.dumps({"version": 1, "description": "é" * 50_000, "x": 1}))
        lines = self.check(source).stderr.splitlines()
        self.assertLess(len(lines[1]), 300)
        self.assertEqual(lines[1].index('"x"'), lines[2].index("^"))

    def test_files_that_are_not_a_policy(self):
        for content, message in [
            ("", "empty"),
            ('{"version": 1', "cut off"),
            ('{"version": 1,}', "trailing comma"),
            ('{"version": 1 // why\n}', "no comments"),
            ('{"version": 1}'.encode("utf-16"), "UTF-16"),
            (b'{"version": 1, "description": "caf\xe9 au lait"}', "invalid UTF-8"),
            ('{"version": 1, "description": "a\\u0000"}', "cannot hold \\u0000"),
            ("[]", "expected an object, not a list"),
            ("[" * 100_000, "nested too deeply"),
            ("{}", 'missing key "version"'),
            ('{"version": "1"}', '"version" must be a number, not a string'),
            ('{"version": 0}', "unknown version 0"),
        ]:
            with self.subTest(message):
                self.assert_errors(self.policy(content), message)


class Errors(PolicyTest):
    def assert_each(self, key, cases):
        for value, message in cases:
            with self.subTest(message):
                self.assert_errors(self.policy(files=TOOL, **{key: [value]}), message)

    def test_command_rules(self):
        self.assert_each(
            "rules",
            [
                (without(rule("x"), "id"), 'missing key "id"'),
                (without(rule("x"), "decision"), 'missing key "decision"'),
                (without(rule("x"), "command"), 'missing key "command"'),
                (rule("x", reason=" "), '"reason" cannot be empty'),
                (rule("x", id="shell.opaque"), "belongs to a built-in rule"),
                (rule(""), "needs a program's name"),
                (rule([]), "a list of at least one"),
                (rule("mkfs.*"), "one program's name"),
                (rule("A=1 make"), '"variables" tests an assignment'),
                (rule("curl | sh"), 'cannot hold "|"'),
                (rule("psql -c 'drop table'"), "without their quotes"),
                (rule("make\u00a0deploy"), "a no-break space"),
                (rule("git push \u2014force"), "an em dash"),
                (rule("x " + "y" * 256), "at most 255 bytes"),
                (rule("x", any=[{"command": "y"}]), "belongs inside each alternative"),
                (rule("x", overrides=["nobody"]), 'unknown rule id "nobody"'),
                (rule("x", overrides=["shell.syntax"]), "cannot be overridden"),
                (rule("x", overrides=["my.rule"]), "in a circle"),
                (rule("x", examples={"hit": [1]}), "an example is a command"),
                (rule("x", examples={"hits": []}), 'did you mean "hit"'),
                ("x", "expected an object, not a string"),
            ],
        )

    def test_conditions(self):
        self.assert_each(
            "rules",
            [
                (rule("frob rm", options=["--forse"]), 'did you mean "--force"'),
                (rule("frob --quiet"), 'unknown option "--quiet" of "frob"'),
                (rule("frob -fz"), 'declare it: "flags": ["-z"]'),
                (rule("frob", flags=["quiet"]), "not an option's spelling"),
                (rule("frob", options=["-f=x"]), "takes no value"),
                (rule("frob", options=["force"]), "is not one option"),
                (rule("frob", options=[]), "needs at least one entry"),
                (rule("frob", options="-f"), "must be a list"),
                (rule("frob", operands=["[a"]), "never closed"),
                (rule("frob", operands=["a\\"]), "cannot end with a backslash"),
                (rule("frob", finds=["fork-bom"]), 'did you mean "fork-bomb"'),
                (rule("frob", count={"min": 2, "max": 1}), "from 2 to 255"),
                (rule("frob", unless={"count": {}}), 'unknown key "count"'),
                (rule("frob", **{"and": [{"option": ["-f"]}]}), 'did you mean "options"'),
            ],
        )

    def test_tested_options_at_the_limit_and_one_past(self):
        options = [f"--o{n}" for n in range(64)]
        self.assertEqual(self.check(self.policy(rules=[rule("x", options=options[1:])])).stderr, "")
        self.assert_errors(self.policy(rules=[rule("x", options=options)]), "at most 63 options")

    def test_other_limits_and_one_past(self):
        def aliases(count):
            return {f"a{n}x": {"alias": f"a{n + 1}x"} for n in range(count)} | {f"a{count}x": {}}

        def programs(described):
            return {"files": {"programs/mine.json": table(described)}}

        for limit, keys in [
            (255, lambda n: {"rules": [rule("x" * n)]}),
            (255, lambda n: {"rules": [rule("x", count={"max": n})]}),
            (255, lambda n: {"paths": [path_rule(["/" + "x" * n])]}),
            (4096, lambda n: {"paths": [path_rule([("/project" * n)[:n]])]}),
            (255, lambda n: programs({"frob": {"operands": ["text"] * n}})),
            (32, lambda n: programs(aliases(n))),
        ]:
            self.assertEqual(self.check(self.policy(**keys(limit))).stderr, "")
            self.assert_errors(self.policy(**keys(limit + 1)), str(limit))

    def test_path_and_host_rules(self):
        self.assert_each(
            "paths",
            [
                (path_rule(["db/**"]), 'write "$WORKTREE/db/**", or "**/db/**"'),
                (path_rule(["./db"]), 'write "$WORKTREE/db"'),
                (path_rule(["$WORKTRE/db"]), 'did you mean "$WORKTREE"'),
                (path_rule(["~root/x"]), "a path glob begins with"),
                (path_rule([""]), "a path glob begins with"),
                (path_rule(["/a/../b"]), 'so ".." never is'),
                (path_rule(["/a/./b"]), 'so "." never is'),
                (path_rule(["/a/"]), '"/a/**" is all that is below'),
                (path_rule(["/a/**.js"]), "must stand alone"),
                (path_rule(["**/*.{c,h}"]), "braces are not expanded"),
                (path_rule([]), '"match" cannot be empty'),
                (path_rule(["/a"], on=["wirte"]), 'did you mean "write"'),
                (without(path_rule(["/a"]), "on"), 'missing key "on"'),
            ],
        )
        self.assert_each("hosts", [(name_rule(["https://example.org"]), "name alone")])

    def test_what_could_never_match_names_its_cure(self):
        for key, make, cases in [
            (
                "hosts",
                lambda glob: name_rule([glob]),
                [
                    ("example.org:8443", 'at any port; write "example.org"'),
                    ("*.example.org:*", 'write "*.example.org"'),
                    ("10.0.0.7:22", 'write "10.0.0.7"'),
                    ("[::1]:80", 'write "::1"'),
                    ("git@example.org", 'write "example.org"'),
                    (".example.org", 'write "*.example.org"'),
                    ("example.org.", "without its final dot"),
                    ("a.org, b.org", "an entry of its own"),
                    (".*\\.example\\.org", "not a regular expression"),
                ],
            ),
            (
                "tools",
                lambda glob: name_rule([glob]),
                [
                    ("mcp__db", 'write "mcp__db__*"'),
                    ("mcp__db__.*", "not a regular expression"),
                    ("Bash(rm:*)", "is for MCP tools"),
                ],
            ),
            (
                "paths",
                lambda glob: path_rule([glob]),
                [
                    ("$WORKTREE/db\\migrations/**", "set folders apart with /"),
                    ("$WORKTREE/db\\**", "set folders apart with /"),
                    ("~\\.ssh", "set folders apart with /"),
                    ("C:\\Users\\dev", "set folders apart with /"),
                    ("/home/$USER/x", "write * for any name"),
                    ("/srv/data ", "ends with a space"),
                ],
            ),
            (
                "rules",
                lambda keys: rule(**keys),
                [
                    ({"command": "frob", "operands": ["--prod"]}, 'put it under "options"'),
                    ({"command": "x", "unless": {"operands": ["-n"]}}, 'put it under "options"'),
                    ({"command": "x ~/data"}, 'write a rule under "paths"'),
                    ({"command": "x", "operands": ["$HOME/*"]}, 'write a rule under "paths"'),
                    ({"command": "x", "variables": ["$STAGE"]}, "with no $"),
                    ({"command": "frob rm:*"}, 'leave out ":*"'),
                    ({"command": "Bash(frob)"}, "write the command alone"),
                ],
            ),
        ]:
            self.assert_each(key, [(make(given), message) for given, message in cases])

    def test_what_only_looks_unmatchable_is_accepted(self):
        source = self.policy(
            hosts=[name_rule(["::1", "fd00:*", "2001:db8::*", "10.*", "db[0-9].example.org"])],
            tools=[name_rule(["mcp__db__query", "mcp__db*", "*drop*"], id="my.tools")],
            paths=[path_rule(["**/routes/$id.tsx", "/a\\ b/\\*", "**/\\$RECYCLE.BIN"])],
            rules=[rule(["x db:*", "y"], operands=["-", "-1", "\\-x", "\\~"])],
        )
        self.assertEqual(self.check(source).stderr, "")

    def test_regrades(self):
        for name, message in [
            ("input.limit", "cannot be regraded"),
            ("shell.syntax", "cannot be regraded"),
            ("policy.default", 'the key "default"'),
        ]:
            self.assert_errors(self.policy(regrade={name: "allow"}), message)

    def test_overrides_in_a_circle(self):
        rules = [rule("x", id="a", overrides=["b"]), rule("x", id="b", overrides=["a"])]
        self.assert_errors(self.policy(rules=rules), "in a circle", "in a circle")

    def test_a_shipped_id_is_reported_in_the_users_file(self):
        source = self.policy(packs=["git"], rules=[rule("x", id="git.stash-drop")])
        self.assertRegex(self.check(source).stderr, rf"^{source / POLICY}:.*packs/git.json")

    def test_a_packs_rules_must_be_documented(self):
        bare = {"version": 1, "description": "", "rules": [rule("x")]}
        source = self.policy(files={"packs/mine.json": bare}, packs=["mine"])
        self.assert_errors(source, 'missing key "instead"', 'missing key "examples"')

    def test_program_tables(self):
        for command, message in [
            ({"options": {"-f": "reed"}}, 'unknown role "reed"; did you mean "read"'),
            ({"options": {"f": "flag"}}, "not an option's spelling"),
            ({"options": {"-f": "flag", "-g -f": "text"}}, 'repeated option "-f"'),
            ({"options": {"-f": "flag?"}}, "a flag has no value"),
            ({"options": {"-f": ["text"]}}, "a list of two"),
            ({"operands": ["read...", "write..."]}, "only one operand"),
            ({"operands": ["command", "text"]}, "comes last"),
            ({"operands": ["flag"]}, "only an option"),
            ({"input": "read"}, 'unknown input "read"'),
            ({"style": ["bundle"]}, 'did you mean "bundled"'),
            ({"forms": [{"when": {}}]}, "always holds"),
            ({"forms": [{"when": {"finds": ["fork-bomb"]}}]}, 'cannot depend on "finds"'),
            ({"forms": [{"when": {"options": ["-z"]}}]}, 'unknown option "-z"'),
            ({"subcommands": {"a b": {}, "b": {}}}, 'repeated subcommand "b"'),
            ({"alias": "git psuh"}, 'unknown subcommand "psuh"; did you mean "push"'),
            ({"alias": "frob"}, "leads back to itself"),
            ({"alias": "git", "output": "text"}, "stands alone"),
        ]:
            with self.subTest(message):
                files = {"programs/mine.json": table({"frob": command})}
                self.assert_errors(self.policy(files=files), message)

    def test_a_program_in_two_own_tables(self):
        files = {f"programs/{name}.json": table({"frob": {}}) for name in "ab"}
        self.assert_errors(self.policy(files=files), 'repeated program "frob"')


class Warnings(PolicyTest):
    def warnings(self, **keys):
        done = self.check(self.policy(**{"files": TOOL, **keys}))
        self.assertEqual(done.returncode, 0, done.stderr)
        return messages(done.stderr)

    def assert_warns(self, part, **keys):
        found = self.warnings(**keys)
        self.assertEqual(len(found), 1, found)
        self.assertRegex(found[0], "^warning: ")
        self.assertIn(part, found[0])

    def test_a_command_rule_under_a_stricter_one(self):
        for strict, lax in [
            (rule("make deploy"), rule("make deploy")),
            (rule("make"), rule("make deploy now")),
            (rule("frob"), rule("frob rm")),
            (rule("frob", options=["-f", "-m"]), rule("frob --force", operands=["x"])),
        ]:
            with self.subTest(lax=lax):
                rules = [{**lax, "id": "lax", "decision": "ask"}, strict]
                self.assert_warns('"lax" can never decide anything: "my.rule" is', rules=rules)

    def test_a_path_or_host_rule_under_a_stricter_one(self):
        paths = [path_rule(["~/a/**"]), path_rule(["$HOME/A/*.c"], "ask", "lax")]
        self.assert_warns('"my.path" is stricter', paths=paths)
        hosts = [name_rule(["*"]), name_rule(["example.org"], "allow", "lax")]
        self.assert_warns('add "overrides": ["my.names"]', hosts=hosts)

    def test_a_rule_that_excludes_itself(self):
        rules = [rule("frob", options=["-f"], unless={"options": ["--force"]})]
        self.assert_warns("excludes all that it matches", rules=rules)
        paths = [path_rule(["/a/b"], **{"except": ["/a/**"]})]
        self.assert_warns("excludes all that it matches", paths=paths)

    def test_a_rule_that_allows_what_is_allowed(self):
        self.assert_warns("allowed anyway", rules=[rule("make", "allow")])
        self.assert_warns("allowed anyway", default="deny", paths=[path_rule(["/a"], "allow")])

    def test_rules_that_can_decide_draw_none(self):
        lax = rule("frob rm", "ask", "lax")
        for keys in [
            {"default": "deny", "rules": [rule("make", "allow")]},
            {"rules": [rule("frob"), {**lax, "overrides": ["my.rule"]}]},
            {"rules": [rule("frob"), lax, rule("frob rm x", "allow", "c", overrides=["my.rule"])]},
            {"rules": [rule("frob rm -f"), lax]},
            {"rules": [rule("frob rm"), {**lax, "command": ["frob rm", "make"]}]},
            {"rules": [rule("frob rm -f"), {**lax, "options": ["-f", "-m"]}]},
            {"paths": [path_rule(["/a/**"]), path_rule(["/a"], "ask", "lax")]},
            {"paths": [path_rule(["/a"]), path_rule(["/a"], "ask", "lax", ["write", "read"])]},
            {"paths": [path_rule(["/**"], **{"except": ["/a"]}), path_rule(["/a"], "ask", "lax")]},
            {"packs": "all"},
        ]:
            with self.subTest(keys=keys):
                self.assertEqual(self.warnings(**keys), [])

    def test_an_id_in_a_pack_that_is_left_out(self):
        files = {"packs/mine.json": pack(rule("x"))}
        self.assert_warns('the pack "mine"', files=files, regrade={"my.rule": "ask"})

    def test_replacing_one_of_several_spellings(self):
        self.assert_warns("no longer share", files={"programs/mine.json": table({"egrep": {}})})
