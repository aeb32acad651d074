"""Policies that build on each other, locks, a project's own rules, and one deciding policy."""

import json
import re
import subprocess

from compiler.policies import POLICY, PolicyTest, messages, pack, path_rule, rule, table
from guard.hooks import HomeTest
from support import read_jsonl, write

PUSH, PUSH_RULE = "git push --force origin main", "git.force-push"
DEPLOY = rule("make deploy", id="team.deploy")


class Extends(PolicyTest):
    def layered(self, team, files=None, team_files=None, **own):
        base = self.policy({"version": 1, "packs": ["git", "files"], **team}, team_files)
        return self.policy({"version": 1, "extends": str(base), **own}, files)

    def test_each_layer_counts_and_the_nearest_regrades(self):
        firm = {"packs": ["git"], "rules": [DEPLOY], "regrade": {PUSH_RULE: "ask"}}
        files = {
            f"firm/{POLICY}": {"version": 1, **firm},
            "team/team.json": {"version": 1, "extends": "../firm", "locked": ["team.*"]},
            "team/packs/frob.json": pack(rule("frob", id="frob.any")),
        }
        own = {"regrade": {PUSH_RULE: "allow"}, "rules": [rule("zap")]}
        source = self.policy({"version": 1, "extends": "team/team.json", **own}, files)
        cases = [("make deploy", "deny team.deploy"), ("frob", "deny frob.any"), ("zap", "deny")]
        self.assert_verdicts(self.build(source), [*cases, (PUSH, "allow"), ("cat .env", "allow")])

    def test_a_bad_base(self):
        back = {"a.json": {"version": 1, "extends": "."}}
        self.assert_errors(self.policy(extends="a.json", files=back), "circle")
        self.assert_errors(self.policy(extends="."), "circle")
        self.assert_errors(self.policy(extends="gone"), "there is no")
        self.assert_errors(self.policy(extends=["a"]), "string")
        self.assert_errors(self.layered({"locked": ["git.force-psuh"]}), "did you mean")
        self.assert_errors(self.policy(projects={"api": {}}), "one folder")
        self.assert_errors(self.policy(projects={"~/api": {"packs": []}}), "unknown key")

    def test_what_is_locked_is_not_loosened(self):
        team = {"locked": [PUSH_RULE, "files.delete-outside"]}
        for own in (
            {"regrade": {PUSH_RULE: "ask"}},
            {"rules": [rule("git push", "allow", overrides=[PUSH_RULE])]},
            {"regrade": {"files.delete-scratch": "allow"}},
            {"scratch_folders": ["~/Documents"]},
            {"files": {"packs/git.json": pack(rule("frob"))}},
            {"files": {"programs/mine.json": table({"git": {}})}},
        ):
            with self.subTest(own):
                done = self.check(self.layered(team, **own))
                self.assertEqual(done.returncode, 1)
                self.assertRegex("\n".join(messages(done.stderr)), "locks|cannot replace a pack")
        guard = self.build(self.layered(team, packs=[]))
        self.assert_verdicts(guard, [(PUSH, f"deny {PUSH_RULE}")])

    def test_a_locked_allowlist(self):
        team = {"default": "deny", "locked": ["policy.default"]}
        self.assert_errors(self.layered(team, default="allow"), "policy.default")
        self.assert_errors(self.layered(team, rules=[rule("ls", "allow")]), "policy.default")


class Operands(PolicyTest):
    def test_an_allow_rule_covers_only_those_it_names(self):
        beats = {"overrides": ["my.rule"]}
        rules = [
            rule("git restore"),
            rule("git restore package-lock.json", "allow", "my.word", **beats),
            rule("git restore", "allow", "my.list", operands=["dist/*", "a.lock"], **beats),
            rule("make", id="my.make"),
            rule("make test", "allow", "my.rest", operands=["*"], overrides=["my.make"]),
        ]
        allowed = ["package-lock.json", "-- package-lock.json", "dist/a a.lock"]
        denied = ["package-lock.json .", ". a.lock", "dist/../src", 'dist/"$(cat x)"', "a.lock *"]
        cases = [(f"git restore {words}", "allow") for words in allowed]
        cases += [(f"git restore {words}", "deny") for words in denied]
        self.assert_verdicts(
            self.build(self.policy(rules=rules)), [*cases, ("make test a", "allow")]
        )

    def test_a_rule_can_fail_closed(self):
        closed = {"matches_unknown": True}
        rules = [
            rule("frob wipe prod-*", **closed),
            rule("zap", id="my.option", options=["--env=prod"], **closed),
            rule("zip2", id="my.variable", variables=["STAGE=prod"], **closed),
            rule("open2 prod", id="my.open"),
        ]
        x = '"$(cat x)"'
        denied = [f"frob wipe {x}", f"frob {x} prod-a", f"frob wipe pr{x}", "frob $(cat x)"]
        denied += [f"zap --env={x}", f"zap {x}", f"STAGE={x} zip2"]
        allowed = [f"frob wipe dev-{x}", f"frob list {x}", "zap --env=dev", f"open2 {x}", "zip2"]
        cases = [(call, "deny") for call in denied] + [(call, "allow") for call in allowed]
        self.assert_verdicts(self.build(self.policy(rules=rules)), cases)
        self.assert_errors(self.policy(rules=[rule("ls", "allow", **closed)]), "unknown")


class Installed(HomeTest):
    def install(self, name, *options, **keys):
        source = write(self.home / name, {"version": 1, **keys})
        return self.policyc("install", "claude", "--policy", source, *options)

    def refusals(self, command, project=None):
        """Asks every registered hook at once, as the host does, and returns the rules."""
        project = project or self.project
        files = self.home / ".claude/settings.json", project / ".claude/settings.local.json"
        hooks = [json.loads(file.read_text()).get("hooks") for file in files if file.exists()]
        entries = [each["PreToolUse"][0]["hooks"][0] for each in hooks if each]
        options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        options["env"] = self.env | {"CLAUDE_PROJECT_DIR": str(project)}
        guards = [subprocess.Popen([e["command"], *e["args"]], **options) for e in entries]
        for guard in guards:
            with guard.stdin:
                guard.stdin.write(json.dumps(self.shell("claude", command, project)))
        said = ""
        for guard in guards:
            with guard.stdout:
                said += guard.stdout.read()
            self.assertEqual(guard.wait(), 0)
        return set(re.findall(r"\(rule ([^ )]+)", said))

    def test_a_team_a_user_and_a_project(self):
        team = {"version": 1, "rules": [DEPLOY], "locked": ["team.*", "files.write-outside"]}
        write(self.home / "team [a]/base.json", team)
        section = {"regrade": {PUSH_RULE: "allow"}, "paths": [path_rule(["$WORKTREE/db/**"])]}
        own = {"extends": "~/team [a]/base.json", "regrade": {"secrets.env-file": "ask"}}
        said = self.install("project/mine.json", projects={"~/project": section}, **own)
        self.assertIn("secrets.env-file: ask, was deny", said)
        self.assertIn(f"In ~/project it also loosens:\n  {PUSH_RULE}: allow, was deny", said)

        self.assertEqual(self.refusals(PUSH), set())
        self.assertEqual(self.refusals(PUSH, self.other), {PUSH_RULE})
        self.assertEqual(self.refusals("touch db/a"), {"my.path"})
        self.assertIn("would touch", self.policyc("why"))
        self.assertEqual(self.refusals("touch db/a", self.other), set())
        self.policyc("explain", "--", PUSH)
        self.policyc("allow", "--rule", "my.path")
        self.assertEqual(self.refusals("touch db/a"), set())

        for command in ("rm mine.json", "touch packs/a.json", "touch '../team [a]/base.json'"):
            self.assertTrue(self.refusals(command), command)
        self.assertEqual(self.refusals("rm mine.json"), {"self-protection.policy-source"})
        self.assertEqual(self.refusals("touch notes.json"), set())

        self.assertEqual(self.refusals("make deploy"), {"team.deploy"})
        self.assertIn("no grant reaches", self.policyc("allow", "--last", status=1))
        self.assertIn("locks it", self.policyc("allow", "--rule", "team.deploy", status=1))
        self.assertIn("locks it", self.policyc("allow", "--root", self.other, status=1))

        (tables,) = self.home.glob(".local/share/policy-guard/installed/tables/*")
        write(tables, tables.read_bytes()[:4096])
        self.assertEqual(self.refusals("ls"), {"shell.opaque"})
        self.install("project/mine.json")
        self.assertEqual(self.refusals(PUSH), {PUSH_RULE})

    def test_one_policy_decides_where_two_guards_are_asked(self):
        self.policyc("install", "claude")
        self.install("loose/p.json", "--project", regrade={PUSH_RULE: "allow"}, rules=[DEPLOY])
        self.assertEqual(self.refusals(PUSH), set())
        self.assertEqual(self.refusals(PUSH, self.other), {PUSH_RULE})
        self.assertEqual(self.refusals("make deploy"), {"team.deploy"})
        self.assertEqual([r["rule"] for r in read_jsonl(self.log)], [PUSH_RULE, "team.deploy"])
        self.policyc("allow", "--last")
        self.assertEqual([self.refusals("make deploy") for _ in "12"], [set(), {"team.deploy"}])
        write(self.project / "draft", "the only copy")
        self.assertEqual(self.refusals("rm draft"), set())
        self.assertEqual(len(json.loads(self.policyc("saved", "--json"))["entries"]), 1)
        self.policyc("uninstall", "claude", "--project")
        self.assertEqual(self.refusals(PUSH), {PUSH_RULE})
