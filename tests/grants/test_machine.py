"""The machine's guard beside a user's and a project's, in a private view of /etc and /opt."""

import json
import re
import shutil

from compiler.policies import pack, rule
from e2e.hosts.machine import AS_ROOT, private_machine
from guard.hooks import HomeTest
from support import POLICYC, read_jsonl, run, temp_folder, write

MACHINES = "/opt/policy-guard/installed/system/policy-guard"
TEAM = {"version": 1, "packs": ["files", "crew"], "locked": ["team.deploy"]}
CREW = pack(rule("deploy", id="team.deploy"), rule("seed", id="team.seed"))
OWN = [rule("zap", id="my.zap")]


class Machine(HomeTest):
    def setUp(self):
        super().setUp()
        self.machine = [*AS_ROOT, *private_machine(temp_folder(self.addCleanup))]
        if run(*self.machine, "true").returncode != 0:
            self.skipTest("no mount namespace with an overlay can be made")
        write(self.home / "firm/unattended-policy.json", TEAM)
        write(self.home / "firm/packs/crew.json", CREW)
        self.policyc("install", "claude", "--system", "--policy", self.home / "firm")
        # The user has a copy of their own, and cannot read root's.
        shutil.move(self.home / "firm", self.home / "clone")

    def policyc(self, *arguments, status=0):
        done = run(*self.machine, POLICYC, *arguments, env=self.env, cwd=self.project)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def install(self, *options, **keys):
        source = write(self.home / "mine/policy.json", {"version": 1, **keys})
        return self.policyc("install", "claude", "--policy", source, *options)

    def refusal(self, command, guards=None):
        """Asks each registered guard, and returns the rule that they agree on, or ""."""
        files = self.home / ".claude/settings.json", self.project / ".claude/settings.local.json"
        hooks = [json.loads(file.read_text()).get("hooks") for file in files if file.exists()]
        registered = [each["PreToolUse"][0]["hooks"][0]["command"] for each in hooks if each]
        stdin = json.dumps(self.shell("claude", command))
        rules = set()
        # One overlay at a time can use its folders, so each guard has its turn.
        for guard in guards or [MACHINES, *registered]:
            done = run(*self.machine, guard, "hook", "claude", stdin=stdin, env=self.env)
            self.assertEqual(done.returncode, 0, done.stderr)
            rules.add("".join(re.findall(r"\(rule ([^ )]+)", done.stdout)))
        self.assertEqual(len(rules), 1, rules)
        return rules.pop()

    def refusals(self, **options):
        return [self.refusal(command, **options) for command in ("deploy", "seed", "zap")]

    def assert_each_trace_is_left_once(self, command, refused_by):
        before = len(read_jsonl(self.log))
        self.assertEqual(self.refusal(command), refused_by)
        self.assertEqual(len(read_jsonl(self.log)), before + 1)
        self.assertIn("The same guard's answer now", self.policyc("why"))
        self.policyc("allow", "--last")
        self.assertEqual([self.refusal(command) for _ in "12"], ["", refused_by])
        write(self.project / "draft", command)
        saved = len(json.loads(self.policyc("saved", "--json"))["entries"])
        self.assertEqual(self.refusal("rm draft"), "")
        self.assertEqual(len(json.loads(self.policyc("saved", "--json"))["entries"]), saved + 1)

    def test_a_policy_that_extends_the_machines_decides(self):
        self.assertEqual(self.refusals(), ["team.deploy", "team.seed", ""])
        said = self.install(extends="../clone", regrade={"team.seed": "allow"}, rules=OWN)
        self.assertNotIn("This machine's", said)
        self.assertEqual(self.refusals(), ["team.deploy", "", "my.zap"])
        self.assert_each_trace_is_left_once("zap", "my.zap")

        projects = {"~/project": {"regrade": {"team.seed": "allow"}}}
        self.install(extends="../clone", rules=OWN, projects=projects)
        self.assertEqual(self.refusals(), ["team.deploy", "", "my.zap"])
        self.install("--project", extends="../clone", regrade={})
        self.assertEqual(self.refusals(), ["team.deploy", "team.seed", ""])
        self.assert_each_trace_is_left_once("seed", "team.seed")

        self.policyc("uninstall", "all")
        self.assertEqual(self.refusals(), ["team.deploy", "team.seed", ""])

    def test_any_other_is_judged_beside_it(self):
        write(self.home / "clone/packs/crew.json", pack(rule("x", id="team.deploy")))
        self.assertIn("applies too", self.install(extends="../clone", rules=OWN))
        self.assertEqual(self.refusals(), ["team.deploy", "team.seed", "my.zap"])
        self.assert_each_trace_is_left_once("zap", "my.zap")
        self.assert_each_trace_is_left_once("seed", "team.seed")
        self.policyc("explain", "--", "seed", status=2)

        self.install(packs=[], rules=[*OWN, rule("deploy", id="team.deploy")])
        self.assertIn("locks it", self.policyc("allow", "--rule", "team.deploy", status=1))
        self.assertEqual(self.refusal("deploy"), "team.deploy")
        self.assertIn("no grant reaches", self.policyc("allow", "--last", status=1))
        self.assertIn('"team.seed"?', self.policyc("allow", "--rule", "team.sed", status=1))
        self.policyc("allow", "--rule", "team.seed")
        self.assertEqual(self.refusal("seed"), "")

        self.policyc("uninstall", "all", "--system")
        users = self.home / ".local/share/policy-guard/installed/user/policy-guard"
        self.policyc("allow", "--revoke", "all")
        self.assertEqual(self.refusal("seed", [users]), "")

    def test_it_takes_the_place_of_the_default_policy(self):
        self.assertIn("in its place", self.policyc("install", "claude"))
        self.assertEqual(self.refusal("git push --force origin main"), "")
        self.assertEqual(self.refusal("seed"), "team.seed")

    def test_a_repository_brings_no_tables(self):
        self.env["XDG_DATA_HOME"] = str(self.project / "data")
        self.install(extends="../clone", regrade={"team.seed": "allow"})
        self.install("--project", extends="../clone", regrade={"team.seed": "allow"})
        self.assertEqual(self.refusal("seed", [MACHINES]), "team.seed")
