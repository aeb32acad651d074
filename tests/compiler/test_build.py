"""policyc build and diff, and what the policy language means in the guards that they make."""

import json
import re

from policies import PolicyTest, messages, name_rule, pack, path_rule, rule, table

from support import POLICYC, ROOT, batch, environment, run, succeed, write

HOSTILE = 'a "b" \\ */ /* ??/ ??) %s%n é \u2028\n#include <x>\t\\'


def regrade_all(decision):
    page = succeed(POLICYC, "rules")
    ids = re.findall(r"^\| `(?!shell\.|input\.)(\S+)` \|", page, re.MULTILINE)
    return dict.fromkeys(ids, decision)


class Build(PolicyTest):
    def test_false_examples_keep_the_old_programs(self):
        out = self.folder()
        old = [write(out / name, "old") for name in ("policy-guard", "policy-launch")]
        examples = {
            "hit": ["make deploy", "make test", {"comand": "x"}],
            "miss": ["make", "sh -c 'make deploy'", "make 'test"],
        }
        source = self.policy(rules=[rule("make deploy", examples=examples)])
        done = run(POLICYC, "build", source, "-o", out)
        self.assertEqual(done.returncode, 1)
        expected = ["does not match this hit", "cannot be judged", "matches this miss", "judged"]
        self.assertEqual(len(messages(done.stderr)), len(expected), done.stderr)
        for part, message in zip(expected, messages(done.stderr)):
            self.assertIn(part, message)
        self.assertRegex(done.stderr, r'"make test",\n +\| +\^~{10}\n')
        self.assertEqual(sorted(out.iterdir()), old)
        self.assertEqual([path.read_text() for path in old], ["old", "old"])

    def test_no_regrade_or_own_rule_breaks_a_shipped_example(self):
        blanket = {
            "rules": [rule(["git", "rm", "docker", "curl", "aws ec2", "kubectl frob"])],
            "paths": [path_rule(["/**"], on=["read", "write", "delete", "exec", "send"])],
            "hosts": [name_rule(["*"])],
        }
        self.build(self.policy(packs="all", default="deny", regrade=regrade_all("ask"), **blanket))
        regrade = {**regrade_all("allow"), "shell.opaque": "allow"}
        guard = self.build(self.policy(packs="all", regrade=regrade))
        cases = [("git reset --hard; $X", "allow"), ("echo '", "deny shell.syntax")]
        self.assert_verdicts(guard, cases)

    def test_each_pack_stands_alone(self):
        for path in (ROOT / "policy-src/packs").iterdir():
            done = self.check(self.policy(packs=[path.stem]))
            self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_users_text_stays_text(self):
        mine = rule("frob", id="a*/b??/", reason=HOSTILE, instead=HOSTILE[::-1])
        mine["operands"] = ['*/"??/é', "??-"]
        guard = self.build(self.policy(rules=[mine]))
        hit, trigraph, miss = batch(["frob 'x/\"ab/é'", "frob ab-", "frob '~'"], guard)
        self.assertEqual(
            (hit["rule"], hit["reason"], hit["instead"]), ("a*/b??/", HOSTILE, HOSTILE[::-1])
        )
        self.assertEqual((trigraph["decision"], miss["decision"]), ("deny", "allow"))

    def test_the_allowlist_example(self):
        source = ROOT / "examples/allowlist"
        self.assertEqual(self.check(source).stderr, "")
        self.assert_verdicts(
            self.build(source),
            [
                ("git status && make test 2>&1 | tail -5", "allow"),
                ("git status && python3 x.py", "deny policy.default"),
                ("echo $(whoami)", "deny policy.default"),
                ("find . -name '*.c' -exec chmod +x {} +", "deny policy.default"),
                ("make test deploy", "deny policy.default"),
                ("git push --force", "deny"),
                ("cat .env", "deny"),
                ("curl https://example.org", "deny hosts.unlisted"),
                ({"tool": "write", "path": "src/a.c"}, "allow"),
                ({"tool": "mcp", "name": "mcp__github__get_issue"}, "allow"),
                ({"tool": "mcp", "name": "mcp__db__query"}, "deny policy.default"),
            ],
        )


class Language(PolicyTest):
    def test_command_words(self):
        commands = {
            "path": "./scripts/Deploy.sh prod",
            "new-subcommand": "git frob",
            "option": "git push --force",
            "cluster": "rm -rf",
            "value": "curl -X DELETE",
            "undescribed": "frob -yes --level=9",
            "versioned": "python3.12 evil.py",
            "expression": "find -delete",
            "glob": "make release-*",
        }
        rules = [rule(command, id=name) for name, command in commands.items()]
        rules.append(rule("git log -y", id="flag", flags=["-y --yodel"]))
        rules.append({"id": "finds", "finds": ["fork-bomb"], "decision": "deny", "reason": "No."})
        self.assert_verdicts(
            self.build(self.policy(rules=rules, paths=[path_rule(["/etc/**"], on=["delete"])])),
            [
                ("scripts/deploy.sh -v prod", "deny path"),
                ("./deploy.sh staging", "allow"),
                ("git -C x frob", "deny new-subcommand"),
                ("git add frob", "allow"),
                ("git push origin -f", "deny option"),
                ("git push origin", "allow"),
                ("git log --yodel", "deny flag"),
                ("git log", "allow"),
                ("rm --force -R x", "deny cluster"),
                ("rm -r x", "allow"),
                ("curl --request delete localhost", "deny value"),
                ("curl -X GET localhost/DELETE", "allow"),
                ("frob --level 9 -yes", "deny undescribed"),
                ("frob --level 8 -yes", "allow"),
                ("python3.12 evil.py", "deny versioned"),
                ("python3.12 -c \"import os; os.remove('/etc/x')\"", "deny my.path"),
                ("make -C app test release-1", "deny glob"),
                ("make release", "allow"),
                ("find . -name '*.o' -delete", "deny expression"),
                ("find . -name '*.o'", "allow"),
                ("f() { f | f & }; f", "deny finds"),
            ],
        )

    def test_a_path_that_meets_more_rules_than_the_matcher_holds_back(self):
        folders = ["/d" * depth for depth in range(1, 81)]
        allowed = [f"{folder}/**" for folder in folders]
        paths = [
            path_rule(["/d/d/**"], id="shallow", **{"except": [f"{folders[-1]}/free"]}),
            path_rule(["/elsewhere/**"], id="other", **{"except": allowed}),
            path_rule([f"{folders[-1]}/kept"], id="deep", on=["read"]),
            path_rule(["/d/x"], id="unread", on=["read"], **{"except": allowed}),
        ]
        self.assert_verdicts(
            self.build(self.policy(paths=paths)),
            [
                (f"touch {folders[-1]}/x", "deny shallow"),
                (f"touch {folders[-1]}/free", "allow"),
                (f"cat {folders[-1]}/kept", "deny deep"),
                (f"cat {folders[-1]}/x", "allow"),
            ],
        )

    def test_options_that_no_table_lists_are_read_as_meant(self):
        rules = [
            rule("frob --env prod -r eu", id="value"),
            rule("frob status", options=["--env=test"], id="other"),
            rule("uv run pytest --lf", id="wrapped"),
            rule("sudo rm -r", id="deep"),
            rule("npx seed", options=["--wipe"], flags=["--wipe"], id="declared"),
        ]
        self.assert_verdicts(
            self.build(self.policy(rules=rules)),
            [
                ("frob --env prod -r eu", "deny value"),
                ("frob -r eu --env=prod", "deny value"),
                ("frob --env=prod -r=eu", "deny value"),
                ("frob --env=dev -r eu", "allow"),
                ("uv run pytest -q --lf", "deny wrapped"),
                ("uv run pytest -q", "allow"),
                ("sudo rm -r build", "deny deep"),
                ("npx seed --wipe", "deny declared"),
                ("npx seed", "allow"),
            ],
        )

    def test_a_table_with_alike_options_lists_and_help(self):
        frob = {"options": {"-a --all, -q": "flag", "-x": "text..."}, "operands": ["write..."]}
        source = self.policy(
            files={"programs/mine.json": table({"frob": frob})},
            rules=[rule("frob --all"), rule("./ship", id="ship"), rule("./scrub", id="scrub")],
            paths=[path_rule(["/srv/**"])],
            help_programs=["ship"],
        )
        self.assert_verdicts(
            self.build(source),
            [
                ("frob -a", "deny my.rule"),
                ("frob -q", "allow"),
                ("frob -x a /srv/b", "allow"),
                ("frob -x a -q /srv/b", "deny my.path"),
                ("./ship -h", "allow"),
                ("./scrub -h", "deny scrub"),
                ("./scrub --help", "deny scrub"),
            ],
        )

    def test_globs_of_variables(self):
        globs = ["ZA_*", "*_ZB", "*ZC*", "?Z[DE]?"]
        files = {"programs/mine.json": table({}, variables=dict.fromkeys(globs, "shell"))}
        guard = self.build(self.policy(files=files, rules=[rule("frob")]))
        verdicts = {"deny": ["ZA_", "ZA_1", "X_ZB", "ZC", "AZCA", "AZEA"], "allow": ["ZA", "AZFA"]}
        self.assert_verdicts(
            guard,
            [(f"{name}=frob true", verdict) for verdict in verdicts for name in verdicts[verdict]],
        )

    def test_own_packs_and_tables(self):
        box = {
            "options": {"--all": "flag", "--log": "write"},
            "subcommands": {
                "rm": {"options": {"-f": "flag"}},
                "item": {"options": {"-q": "flag"}, "subcommands": {"rm": {"alias": "box rm"}}},
            },
        }
        runner = {"subcommands": {"list": {}}, "operands": ["command"]}
        programs = {
            "box crate": box,
            "boxrm": {"alias": "box item rm"},
            "runner": runner,
            "tee": {},
        }
        files = {
            "programs/mine.json": table(programs, variables={"BOX_HOOK": "shell"}),
            "packs/git.json": pack(rule("git gc", id="git.mine")),
            "packs/extra.json": pack(rule("box item rm -f", id="extra.rm")),
        }
        rules = [
            rule("box item -q", "ask", "quiet"),
            rule("box --all", id="all"),
            rule("box new", "ask", "new"),
            rule("runner box", "ask", "runner"),
        ]
        paths = [path_rule(["/etc/**"])]
        source = self.policy(files=files, packs=["git", "extra"], rules=rules, paths=paths)
        self.assert_verdicts(
            self.build(source),
            [
                ("git gc", "deny git.mine"),
                ("git reset --hard", "allow"),
                ("crate rm -f", "deny extra.rm"),
                ("boxrm -f", "deny extra.rm"),
                ("box item rm -f", "deny extra.rm"),
                ("box item -q", "ask quiet"),
                ("box rm", "allow"),
                ("BOX_HOOK='git gc' box", "deny git.mine"),
                ("tee /etc/x", "allow"),
                ("touch /etc/x", "deny my.path"),
                # A rule that names a subcommand takes nothing away from the table.
                ("box new", "ask new"),
                ("box new --all", "deny all"),
                ("box new --log /etc/x", "deny my.path"),
                ("runner box rm -f", "deny extra.rm"),
            ],
        )


class Diff(PolicyTest):
    def setUp(self):
        self.old = self.policy(rules=[rule("a", id="gone"), rule("b", id="kept")])
        self.new = self.policy(rules=[rule("b", id="renamed"), rule("c", "ask", "added")])

    def test_changes_are_grouped_by_rule(self):
        calls = [json.dumps({"command": text}) for text in ["a", "b", "c 1", "d", "c '\x1b'"]]
        file = write(self.folder() / "calls", "\ufeff" + "\r\n".join([*calls, "", "nonsense"]))
        done = run(POLICYC, "diff", self.old, self.new, file)
        self.assertEqual(
            (done.returncode, done.stdout),
            (
                0,
                "added: allow -> ask (2)\n  line 3: c 1\n  line 5: c '\\x1b'\n\n"
                "gone: deny -> allow (1)\n  line 1: a\n\n"
                "3 of 5 calls would change.\n",
            ),
        )
        self.assertIn(f"{file}:7: left out", done.stderr)

    def test_json_from_stdin_and_nothing_left_behind(self):
        scratch = self.folder()
        env = environment(TMPDIR=scratch)
        call = {"id": 7, "command": "a"}
        argv = [POLICYC, "diff", "--json", self.old, self.new, "-"]
        report = json.loads(succeed(*argv, stdin=json.dumps(call), env=env))
        change = {
            "rule": "gone",
            "from": "deny",
            "to": "allow",
            "calls": [{"line": 1, "call": call}],
        }
        self.assertEqual(report, {"version": 1, "judged": 1, "changes": [change]})
        self.assertEqual(list(scratch.iterdir()), [])

    def test_bad_input_is_a_failure(self):
        bad = self.policy(default="no")
        for old, new, calls, message in [
            (bad, bad, '{"command": "a"}', "unknown decision"),
            (self.old, self.new, "a\nb\n", "has no calls"),
            (self.old, self.new, "a\0", "NUL byte"),
        ]:
            done = run(POLICYC, "diff", old, new, "-", stdin=calls)
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertIn(message, done.stderr)
