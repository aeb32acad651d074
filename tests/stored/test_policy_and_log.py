"""A policy and an audit log that a release wrote mean today what they meant then."""

import json
import shutil
import unittest

from compiler.policies import PolicyTest, rule, table
from support import GUARD, POLICYC, ROOT, batch, environment, read_jsonl, run, temp_folder

STORED = ROOT / "tests/stored/81de773"
LOG = ".local/state/policy-guard/audit.jsonl"


class Policy(unittest.TestCase):
    def test_it_builds_without_a_warning_and_gives_the_same_verdicts(self):
        programs = temp_folder(self.addCleanup)
        done = run(POLICYC, "build", STORED / "policy", "-o", programs)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        cases = read_jsonl(STORED / "answers.jsonl")
        for case, answer in zip(cases, batch(cases, programs / "policy-guard")):
            with self.subTest(case):
                self.assertEqual(
                    (answer["decision"], answer["rule"]), (case["expect"], case["rule"])
                )


class LaterTables(PolicyTest):
    def test_a_rule_holds_for_a_command_that_has_since_got_a_table(self):
        commands = ["npm test --watch", "git revert --no-edit", "flask run --debug", "uv add --dev"]
        commands += ["just deploy --prod", "docker stop -q", "turbo run build --force"]
        rules = [rule(command, id=f"my.r{n}") for n, command in enumerate(commands)]
        rules.append(rule("helm template", id="my.value", options=["--cluster=prod*"]))
        cases = [(command, f"deny my.r{n}") for n, command in enumerate(commands)]
        cases += [(" ".join(command.split()[:-1]), "allow") for command in commands]
        cases += [("helm template --cluster prod-1 .", "deny my.value")]
        cases += [("helm template --cluster=test .", "allow")]
        source = self.policy({"version": 1, "packs": [], "rules": rules})
        self.assert_verdicts(self.build(source), cases)

    def test_a_table_need_not_list_what_a_later_shipped_rule_tests(self):
        own = table({"aws": {"options": {"--profile": "text"}, "operands": ["text..."]}})
        done = self.check(self.policy(packs=["clouds"], files={"programs/aws.json": own}))
        self.assertEqual((done.returncode, done.stderr), (0, ""))


class AuditLog(unittest.TestCase):
    def setUp(self):
        self.home = temp_folder(self.addCleanup)
        (self.home / LOG).parent.mkdir(parents=True)
        shutil.copy(STORED / "home" / LOG, self.home / LOG)

    def output(self, *argv, stdin=""):
        done = run(*argv, stdin=stdin, env=environment(HOME=self.home))
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def report(self):
        return json.loads(self.output(POLICYC, "log", "--since", "all", "--json"))

    def test_the_report_has_all_that_the_release_reported(self):
        then = json.loads((STORED / "report.json").read_text(encoding="utf-8"))
        now = self.report()
        self.assertEqual(now["refused"] + now["allowed"], len(read_jsonl(self.home / LOG)))
        groups = then.pop("groups")
        self.assertEqual({key: now[key] for key in then}, then)
        self.assertEqual(len(now["groups"]), len(groups))
        for old, new in zip(groups, now["groups"]):
            self.assertEqual({key: new[key] for key in old}, old)

    def test_the_text_report_names_each_rule_and_reason(self):
        text = self.output(POLICYC, "log", "--since", "all")
        for record in read_jsonl(self.home / LOG):
            self.assertIn(record["rule"], text)
            self.assertIn(record["reason"], text)

    def test_a_new_refusal_is_added_to_it(self):
        before, refused = (self.home / LOG).read_bytes(), self.report()["refused"]
        call = {"type": "tool_call", "cwd": "/", "toolName": "bash", "input": {"command": "'"}}
        self.output(GUARD, "hook", "pi", stdin=json.dumps(call))
        self.assertEqual((self.home / LOG).read_bytes()[: len(before)], before)
        self.assertEqual(self.report()["refused"], refused + 1)
