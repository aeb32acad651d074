"""The installed policies and the user's grants, as the guard in a run's own root heeds them."""

import json
import re
from subprocess import PIPE

from compiler.policies import path_rule, rule
from e2e.hosts import machine
from launcher.account import AS_ROOT
from launcher.stubbed import StubbedTest
from support import POLICYC, parse_jsonl, read_jsonl, run, temp_folder, write

RUN = ("run", "--provider", "lmstudio")

# In the agent's place, the run's guard answers each line of `calls`, which may be a pipe.
AGENT = r"""
value() { sed -n 's/.*"'"$1"'": "\(.*\)",\?$/\1/p' nono-profile; }
export HOME="$(value HOME)" XDG_STATE_HOME=
mkdir -p ~/.local/state
[ ! -e planted ] || cp -rT planted ~/.local/state/policy-guard
exec "$(value POLICY_LAUNCH_GUARD)" hook pi --lines <calls
"""


def policy(*commands, **keys):
    return {"version": 1, "rules": [rule(name, id=f"my.{name}") for name in commands], **keys}


def rule_of(reply):
    return "".join(re.findall(r"\(rule ([^ )]+)", reply.get("reason", "")))


class PolicyTest(StubbedTest):
    def setUp(self):
        super().setUp()
        self.assert_done(self.promote())

    def manage(self, *words, **options):
        return self.user.succeed(POLICYC, *words, **options)

    def install(self, name, content, *options):
        self.manage("install", "pi", "--policy", write(self.user.home / name, content), *options)

    def line(self, command):
        place = dict.fromkeys(("cwd", "launched_in"), str(self.user.project))
        call = {"type": "tool_call", "toolName": "bash", "input": {"command": command}, **place}
        return json.dumps(call) + "\n"

    def refusals(self, *commands):
        """The rule that refuses each, or "", in one run."""
        write(self.user.project / "agent", AGENT)
        write(self.user.project / "calls", "".join(map(self.line, commands)))
        self.done = self.user.launch(*RUN, stdin="go")
        self.assert_done(self.done)
        return [rule_of(reply) for reply in parse_jsonl(self.done.stdout)]

    def digests(self):
        return re.findall("[0-9a-f]{64}", self.done.stderr)


class Scopes(PolicyTest):
    def test_the_nearest_decides_and_is_named(self):
        seen = []

        def assert_refused_by(*rules):
            self.assertEqual(list(filter(None, self.refusals("mine", "entry", "own"))), list(rules))
            seen.extend(self.digests())

        assert_refused_by()
        self.install("mine.json", policy("mine"))
        assert_refused_by("my.mine")
        entry = {"rules": [rule("entry", id="my.entry")], "regrade": {"my.mine": "allow"}}
        self.install("mine.json", policy("mine", projects={"~/project": entry}))
        assert_refused_by("my.entry")
        self.install("own.json", policy("own"), "--project")
        assert_refused_by("my.own")
        self.assertEqual(len(set(seen)), 4)
        self.assertEqual(
            json.loads(self.user.launch("report", "--json").stdout)["policy"], seen[-1]
        )

        self.manage("uninstall", "pi", "--project")
        assert_refused_by("my.entry")
        self.assertEqual(seen[-1], seen[2])

    def test_a_linked_worktree_has_its_checkouts_entry_which_names_its_secrets(self):
        main = self.user.add_repository(self.user.project, {"a": ""})
        entry = {"paths": [path_rule(["**/vault"], id="secrets.vault", on=["read"])]}
        self.install("mine.json", policy(projects={str(main): entry}))
        self.user.project = self.user.add_worktree(main)
        write(self.user.project / "vault", "dummy")
        done = self.user.launch(*RUN, "--broker", "dev", stdin="go")
        self.assertRegex(done.stderr, "sees these as empty.*/vault")

    def test_a_policy_that_an_earlier_release_installed_is_not_passed_over(self):
        self.install("mine.json", policy("mine"))
        installed = self.user.home / ".local/share/policy-guard/installed/user"
        (installed / "tables").unlink()
        record = {"version": 1, "policy": str(self.user.home / "mine.json")}
        write(installed / "installed.json", record)
        self.assert_refused(self.user.launch(*RUN, stdin="go"), "policyc install all")
        self.manage("install", "all")
        self.assertEqual(self.refusals("mine"), ["my.mine"])

    def test_damaged_tables_stop_the_run(self):
        self.install("mine.json", policy("mine", projects={"~/project": {"default": "ask"}}))
        (tables,) = self.user.home.glob(".local/share/policy-guard/installed/tables/*")
        write(tables, "damaged")
        self.assert_refused(self.user.launch(*RUN, stdin="go"), "policyc install")

    def test_the_machines_decides_unless_it_is_extended(self):
        as_root = [*machine.AS_ROOT, *machine.private_machine(temp_folder(self.addCleanup))]
        if run(*as_root, "true").returncode != 0:
            self.skipTest("no mount namespace with an overlay can be made")
        team = write(self.user.home / "team.json", policy("deploy", "seed"))
        self.assert_done(run(*as_root, POLICYC, "install", "claude", "--system", "--policy", team))
        as_user = [] if AS_ROOT else ["unshare", "--map-user=1", "--map-group=1", "--keep-caps"]
        self.user.wrapper = [*as_root, *as_user]
        commands = "deploy", "seed", "zap"
        self.assertEqual(self.refusals(*commands), ["my.deploy", "my.seed", ""])

        self.install("mine.json", policy("zap"))
        self.assertEqual(self.refusals(*commands), ["my.deploy", "my.seed", "my.zap"])
        self.assertEqual(len(set(self.digests())), 2)

        self.install("mine.json", policy("zap", extends="team.json", regrade={"my.seed": "allow"}))
        self.assertEqual(self.refusals(*commands), ["my.deploy", "", "my.zap"])
        self.assertEqual(len(self.digests()), 1)


class Grants(PolicyTest):
    def setUp(self):
        super().setUp()
        self.install("mine.json", policy("zap", "seed"))
        self.state = self.user.home / ".local/state/policy-guard"

    def granted(self):
        return json.loads(self.manage("allow", "--list", "--json"))["grants"]

    def test_a_refusal_inside_is_permitted_once_in_all(self):
        self.assertEqual(self.refusals("zap 1"), ["my.zap"])
        self.manage("allow", re.search("policyc why ([0-9a-f]+)", self.done.stdout)[1])
        (grant,) = self.granted()
        self.assertEqual(self.refusals("zap 2"), ["my.zap"])
        self.assertEqual(self.granted(), [grant])

        self.assertEqual(self.refusals("zap 1", "zap 1"), ["", "my.zap"])
        self.assertEqual(self.granted(), [])
        log = read_jsonl(self.state / "audit.jsonl")
        used = [record["grants"][0]["id"] for record in log if record["decision"] == "allow"]
        self.assertEqual(used, [grant["id"]])

    def test_a_live_run_heeds_a_new_grant_and_a_revoked_one(self):
        write(self.user.project / "agent", AGENT)
        self.user.succeed("mkfifo", "calls")
        with write(self.user.root / "prompt", "go").open() as prompt:
            process = self.user.start(
                self.user.launcher, *RUN, stdin=prompt, stdout=PIPE, stderr=PIPE, text=True
            )
        self.addCleanup(process.communicate)
        with (self.user.project / "calls").open("r+b", buffering=0) as calls:

            def refusal():
                calls.write(self.line("zap").encode())
                return rule_of(json.loads(process.stdout.readline()))

            self.assertEqual(refusal(), "my.zap")
            self.manage("allow", "--rule", "my.zap")
            self.assertEqual([refusal(), refusal()], ["", ""])
            self.manage("allow", "--revoke", "all")
            self.assertEqual(refusal(), "my.zap")

    def test_only_the_users_grants_of_this_project_count(self):
        other = self.user.home / "other"
        other.mkdir()
        self.manage("allow", "--rule", "my.seed", cwd=other)
        self.manage("allow", "--root", "/usr/share")
        self.manage("allow", "--rule", "my.zap", env={"XDG_STATE_HOME": other})
        (other / "policy-guard").rename(self.user.project / "planted")
        self.assertEqual(
            self.refusals("zap", "seed", "touch /usr/share/x"),
            ["my.zap", "my.seed", "files.write-outside"],
        )
        self.assertIn("root /usr/share stays closed", self.done.stderr)

    def test_a_folder_of_a_repository_has_that_repositorys_rules(self):
        self.user.project = self.user.add_repository(self.user.project, {"part/a": ""}) / "part"
        self.manage("allow", "--rule", "my.zap")
        self.assertEqual(self.refusals("zap", "seed"), ["", "my.seed"])

    def test_a_forged_record_earns_no_grant_in_another_project(self):
        home, own = self.user.home, self.user.project
        self.user.project = home / "other"
        self.user.project.mkdir()
        guard = home / ".local/share/policy-guard/installed/user/policy-guard"
        payload = self.line("zap")
        self.user.succeed(guard, "hook", "pi", stdin=payload)
        self.user.project = own
        write(own / "planted/audit.jsonl", (self.state / "audit.jsonl").read_text())
        (self.state / "audit.jsonl").unlink()
        self.refusals()
        self.manage("allow", "--last")
        self.assertEqual([grant["project"] for grant in self.granted()], [str(own)])
        self.assertIn("my.zap", self.user.succeed(guard, "hook", "pi", stdin=payload))

    def test_a_worktree_cannot_hold_the_grants(self):
        self.manage("allow", "--rule", "my.zap")
        done = self.user.launch(*RUN, "--worktree", self.state, stdin="go")
        self.assert_refused(done, "grants lies in the worktree")
