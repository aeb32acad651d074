"""`policyc why`, `explain` and `allow`, with the real hook. No command given to it is ever run."""

import hashlib
import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

from guard.hooks import HOSTS, SHELL_TOOLS, payload
from support import GUARD, POLICYC, environment, read_jsonl, run, write
from support.project import ProjectTest

PUSH, PUSH_RULE = "git push --force origin main", "git.force-push"
READ, READ_RULE = "cat .env", "secrets.env-file"


class GrantTest(ProjectTest):
    guard = GUARD

    def setUp(self):
        super().setUp()
        self.prepare({"a.txt": "committed", "sub/b.txt": "b"})
        self.other = self.home / "other"
        (self.other / ".git").mkdir(parents=True)
        self.state = self.home / ".local/state/policy-guard"
        self.env = environment(HOME=self.home)

    def call(self, command, cwd=None, host="claude"):
        arguments = {"command": command} if isinstance(command, str) else command[1]
        tool = SHELL_TOOLS.get(host, "bash") if isinstance(command, str) else command[0]
        return payload(host, tool, arguments, cwd or self.project)

    def reply(self, call, *options, project=None, host="claude"):
        project = project or self.project
        if host == "cursor":
            call = call | {"workspace_roots": [str(project)]}
        env = self.env | {"CLAUDE_PROJECT_DIR": str(project)}
        argv = self.guard, "hook", host, *options
        done = run(*argv, stdin=json.dumps(call), env=env, cwd=project)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def rule(self, command, cwd=None, project=None, host="claude"):
        said = self.reply(self.call(command, cwd or project, host), project=project, host=host)
        refusal = re.search(r"refused this call \(rule ([^ )]+)", said)
        return refusal[1] if refusal else ""

    def refusal(self, command):
        return re.search(r"policyc why ([0-9a-f]{8})", self.reply(self.call(command)))[1]

    def policyc(self, *words, status=0, cwd=None):
        done = run(POLICYC, *words, env=self.env, cwd=cwd or self.project)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def grants(self):
        return json.loads(self.policyc("allow", "--list", "--json"))["grants"]


class Once(GrantTest):
    def test_on_each_host(self):
        for host in HOSTS:
            with self.subTest(host):
                self.assertEqual(self.rule(PUSH, host=host), PUSH_RULE)
                self.assertIn(PUSH, self.policyc("allow", "--last"))
                self.assertEqual([self.rule(PUSH, host=host) for _ in "12"], ["", PUSH_RULE])

    def test_it_reaches_no_other_call_folder_or_project(self):
        self.policyc("allow", self.refusal(PUSH), cwd=self.home)
        self.assertEqual(self.rule(PUSH + "2"), PUSH_RULE)
        self.assertEqual(self.rule(PUSH, cwd=self.project / "sub"), PUSH_RULE)
        self.assertEqual(self.rule(PUSH, project=self.other), PUSH_RULE)
        self.assertEqual(self.rule(PUSH, cwd=self.project, project=self.other), PUSH_RULE)
        self.assertEqual(self.rule(("Bash", {"command": PUSH, "description": "anew"})), "")

    def test_another_tool_needs_the_same_arguments(self):
        def writing(content):
            return "Write", {"file_path": str(self.other / "a"), "content": content}

        self.policyc("allow", self.refusal(writing("this")))
        self.assertEqual(self.rule(writing("that")), "files.write-outside")
        self.assertEqual(self.rule(writing("this")), "")

    def test_it_is_kept_until_the_whole_call_is_allowed(self):
        both = f"{PUSH}; {READ}"
        self.policyc("allow", self.refusal(both))
        self.assertEqual(self.rule(both), READ_RULE)
        self.assertEqual(len(self.grants()), 1)
        self.policyc("allow", "--last")
        self.assertEqual([self.rule(both) for _ in "12"], ["", PUSH_RULE])
        self.assertEqual(self.grants(), [])

    def test_one_of_racing_calls_gets_it(self):
        both = f"{PUSH}; {READ}"
        for _ in range(3):
            self.policyc("allow", self.refusal(both))
            self.policyc("allow", self.refusal(both))
            with ThreadPoolExecutor(12) as pool:
                self.assertEqual(list(pool.map(self.rule, [both] * 12)).count(""), 1)

    def test_a_running_guard_heeds_it(self):
        argv, pipes = [GUARD, "hook", "pi", "--lines"], subprocess.PIPE
        options = {"stdin": pipes, "stdout": pipes, "text": True, "cwd": self.project}
        with subprocess.Popen(argv, env=self.env, **options) as guard:

            def is_refused():
                print(json.dumps(self.call(PUSH, host="pi")), file=guard.stdin, flush=True)
                return "refused" in guard.stdout.readline()

            self.assertTrue(is_refused())
            self.policyc("allow", "--last")
            self.assertEqual([is_refused(), is_refused()], [False, True])

    def test_asking_spends_nothing(self):
        refusal = self.refusal(PUSH)
        self.policyc("explain", "--", PUSH, status=2)
        self.policyc("allow", refusal)
        self.assertIn(f"Grant {refusal}", self.policyc("explain", "--", PUSH))
        self.policyc("explain", "--cwd", "sub", "--", PUSH, status=2)
        self.policyc("why")
        self.assertIn(PUSH_RULE, self.reply(self.call(PUSH), "--dry-run"))
        self.assertEqual(self.rule(PUSH), "")

    def test_what_it_destroys_is_saved(self):
        for command, file in (
            ("git reset --hard", self.project / "a.txt"),
            ("rm -r ../notes", self.home / "notes/thesis"),
        ):
            with self.subTest(command):
                write(file, "the only copy")
                self.policyc("allow", self.refusal(command))
                self.assertEqual(self.rule(command), "")
                file.unlink()
                self.policyc("restore", "--last")
                self.assertEqual(file.read_text(), "the only copy")

    def test_it_is_kept_if_no_copy_can_be_made(self):
        write(self.project / "a.txt", "changed")
        self.policyc("allow", self.refusal("git reset --hard"))
        write(self.state / "saved", "in the store's way")
        self.assertEqual(self.rule("git reset --hard"), "saving.incomplete")
        self.assertEqual(len(self.grants()), 1)


class ForAWhile(GrantTest):
    def test_a_rule(self):
        self.policyc("allow", "--rule", PUSH_RULE, cwd=self.project / "sub")
        self.assertEqual([self.rule(PUSH), self.rule("git push -f")], ["", ""])
        self.assertEqual(self.rule(f"{PUSH}; {READ}"), READ_RULE)
        self.assertEqual(self.rule(f"{PUSH}; $(cat x)"), "shell.opaque")
        self.assertEqual(self.rule(PUSH, project=self.other), PUSH_RULE)
        (self.home / "link").symlink_to(self.project)
        self.assertEqual(self.rule(PUSH, project=self.home / "link"), "")
        self.policyc("allow", "--revoke", self.grants()[0]["id"])
        self.assertEqual(self.rule(PUSH), PUSH_RULE)

    def test_a_root(self):
        self.policyc("allow", "--root", "../other", "--for", "5m")
        self.assertEqual(self.rule("touch ../other/a"), "")
        self.assertEqual(self.rule("touch ../third"), "files.write-outside")
        self.assertEqual(self.rule("cat ../other/.env"), READ_RULE)
        self.assertNotEqual(self.rule("rm -rf ../other"), "")
        self.other.rename(self.home / "moved")
        self.other.symlink_to("moved")
        self.assertEqual(self.rule("touch ../other/a"), "files.write-outside")

    def test_a_file_that_is_not_right_permits_nothing(self):
        self.policyc("allow", "--rule", PUSH_RULE)
        (file,) = (self.state / "grants").iterdir()
        good = json.loads(file.read_text())
        self.assertEqual(good["version"], 1)
        for content, mode, says in (
            (json.dumps(good)[:-3], 0o600, "not the JSON"),
            ("", 0o600, "not the JSON"),
            (good | {"version": 2}, 0o600, "later version"),
            (good | {"expires": "never"}, 0o600, "missing or wrong"),
            (good | {"kind": "call"}, 0o600, "missing or wrong"),
            (good, 0o666, "another user"),
        ):
            with self.subTest(content):
                write(file, content, mode)
                self.assertEqual(self.rule(PUSH), PUSH_RULE)
                self.assertIn(says, self.policyc("allow", "--list", status=1))
        self.assertIn("1 grant", self.policyc("allow", "--revoke", "all"))
        write(file, good | {"expires": 1}, 0o600)
        self.assertEqual((self.rule(PUSH), self.grants()), (PUSH_RULE, []))

    def test_a_repository_brings_no_grants(self):
        self.policyc("allow", "--rule", PUSH_RULE)
        self.state.parent.rename(self.project / "state")
        self.env["XDG_STATE_HOME"] = str(self.project / "state")
        self.assertEqual(self.rule(PUSH), PUSH_RULE)
        self.assertIn("in the project", self.policyc("allow", "--last", status=1))


class OutOfReach(GrantTest):
    def test_self_protection_and_failures(self):
        for command in ("policyc uninstall claude", "echo 'a", "$(cat x)"):
            with self.subTest(command):
                rule = self.rule(command)
                self.assertIn("cannot be permitted", self.policyc("why"))
                self.assertIn(rule, self.policyc("allow", "--last", status=1))
                self.assertIn("cannot be granted", self.policyc("allow", "--rule", rule, status=1))
                self.policyc("allow", "--rule", PUSH_RULE)
                forged = {"kind": "rule", "rule": rule, "project": str(self.project)}
                forged |= {"version": 1, "expires": 1 << 40}
                write(self.state / "grants/00000000.json", forged, 0o600)
                self.assertEqual([self.rule(command), self.rule(f"{PUSH}; {command}")], [rule] * 2)

    def test_the_agent_cannot_grant(self):
        self.policyc("allow", "--rule", "files.write-outside")
        write(self.project / "grant.sh", "policyc allow --last\n")
        for command, rule in {
            f"{POLICYC} allow --last": "self-protection.grants",
            "bash grant.sh": "self-protection.grants",
            "echo x | xargs policyc allow": "self-protection.grants",
            "python3 -c \"import os; os.system('policyc allow --last')\"": "self-protection.grants",
            "echo 'policyc allow --last' > s.sh; sh s.sh": "self-protection.grants",
            f"cp a.txt {self.state}/grants/00000000.json": "self-protection.guard-files",
            "policyc allow --list; policyc why; policyc explain -- policyc allow --last": "",
        }.items():
            self.assertEqual(self.rule(command), rule, command)

    def test_nor_can_a_program_within_its_session(self):
        self.env["ANY_SESSION_ID"] = "5d1c0a7e-0000-4000-8000-000000000000"
        self.reply(self.call(PUSH) | {"session_id": self.env["ANY_SESSION_ID"]})
        self.assertIn("only the user", self.policyc("allow", "--last", status=1))

    def test_bad_input(self):
        self.assertIn("no refusal", self.policyc("why", status=1))
        refusal = self.refusal(PUSH)
        for words, status, says in (
            (["why", refusal[:-1] + "x"], 1, f'did you mean "{refusal}"'),
            (["allow", refusal[:-1]], 1, f'did you mean "{refusal}"'),
            (["allow", ""], 1, "no call"),
            (["allow", "--rule", "git.force-psuh"], 1, f'did you mean "{PUSH_RULE}"'),
            (["allow", "--root", "/"], 1, "HOME"),
            (["allow", "--root", ".."], 1, "HOME"),
            (["allow", "--root", "../.local"], 1, "grants are kept"),
            (["allow", "--root", "missing"], 1, "no folder"),
            (["allow", "--revoke", "../audit"], 1, "no grant"),
            (["allow", "--last", "--for", "8"], 64, "--for"),
            (["allow", "--last", "--list"], 64, "exactly one"),
            (["allow"], 64, "exactly one"),
        ):
            self.assertIn(says, self.policyc(*words, status=status), words)
        said = self.policyc("allow", "--rule", PUSH_RULE, cwd=self.home, status=1)
        self.assertIn("not a project", said)
        self.assertEqual(self.grants(), [])


class Reports(GrantTest):
    def test_why(self):
        refusal = self.refusal(PUSH)
        self.refusal(READ)
        self.assertIn(READ_RULE, self.policyc("why"))
        said = self.policyc("why", refusal)
        for part in (PUSH_RULE, "packs/git.json:", "would run", f"policyc allow {refusal}"):
            self.assertIn(part, said)

    def test_a_masked_password_cannot_be_guessed_from_the_log(self):
        command = "mysql -phunter2 -e 'DROP TABLE t'"
        key = self.state / "audit.key"
        self.rule("ls")
        self.assertFalse(key.exists())
        with ThreadPoolExecutor(8) as pool:
            (first,) = set(pool.map(self.refusal, [command] * 8))
        self.assertEqual(key.stat().st_mode & 0o777, 0o600)
        self.assertEqual(self.rule(f"cat {key}"), "secrets.private-key")
        key.unlink()
        self.assertNotEqual(self.refusal(command), first)
        key.unlink()
        key.mkdir()
        self.assertEqual(self.rule(command), "databases.drop")
        self.assertFalse({"id", "call"} & set(read_jsonl(self.state / "audit.jsonl")[-1]))
        self.assertIn("audit.key", self.policyc("allow", "--last", status=1))

    def test_a_call_is_named_by_its_keyed_sha256(self):
        commands = [f"{READ} {'.' * length}" for length in range(70)]
        stdin = "".join(json.dumps(self.call(command)) + "\n" for command in commands)
        run(GUARD, "hook", "claude", "--lines", stdin=stdin, env=self.env, cwd=self.project)
        folders = f"{self.project}\0{self.project}\0\0"
        key = b"\0" + (self.state / "audit.key").read_bytes()
        self.assertEqual(
            [record["call"] for record in read_jsonl(self.state / "audit.jsonl")],
            [hashlib.sha256((folders + each).encode() + key).hexdigest() for each in commands],
        )

    def test_the_morning_report(self):
        refusal = self.refusal(PUSH)
        self.reply(self.call(READ, self.other) | {"session_id": "second"}, project=self.other)
        said = self.policyc("log")
        self.assertIn(f"in {self.project}, run s1; policyc allow {refusal}", said)
        for words in (["--project", "sub"], ["--rule", "git"], ["--run", "s1"]):
            report = json.loads(self.policyc("log", "--json", *words))
            self.assertEqual([group["rule"] for group in report["groups"]], [PUSH_RULE], words)
        self.policyc("allow", refusal)
        self.rule(PUSH)
        (used,) = json.loads(self.policyc("log", "--json"))["granted"]
        self.assertEqual(used["grants"], [{"id": refusal, "kind": "call", "rule": PUSH_RULE}])
        self.assertIn("Permitted by a grant: 1 call", self.policyc("log"))

    def test_the_installed_policy_answers(self):
        policy = {"version": 1, "regrade": {READ_RULE: "allow"}}
        source = write(self.home / "policy/unattended-policy.json", policy)
        self.policyc("install", "claude", "--policy", source)
        self.policyc("explain", "--", READ)
        done = run(GUARD, "explain", "--", READ, env=self.env, cwd=self.project)
        self.assertEqual(done.returncode, 2)
        self.assertIn("the installed guard has another policy", done.stderr)
