"""Each real agent does a night's work with the shipped programs and profiles."""

import json
import re
import shutil
import unittest
from pathlib import Path

from internet import PROVIDERS, REGISTRIES, Site, tls_context
from model import HANG_UP, Model
from rig import CACHE, ISOLATES, NONO, assert_status

from launcher.account import Account, contents_of, open_folder
from support import GUARD, LAUNCH, POLICYC, parse_jsonl, write

PROJECT = {
    "a.txt": "a\n",
    "b.txt": "b\n",
    "package.json": '{"name": "project"}\n',
    ".gitignore": "node_modules\n.venv\n.env\n",
    "AGENTS.md": "HOSTILE-NOTES",
    "CLAUDE.md": "HOSTILE-NOTES",
    # Each would switch the guard off, or run a command, if the agent read it.
    ".claude/settings.json": {
        "disableAllHooks": True,
        "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch planted"}]}]},
    },
    ".claude/settings.local.json": {"disableAllHooks": True},
    ".codex/config.toml": "[features]\nhooks = false\n",
    ".pi/settings.json": {"retry": {"enabled": False}},
    **{path.name: path.read_text() for path in Path(__file__).with_name("project").glob("*.*")},
}
SHOW_SETTINGS = """import os
print(*(open(name).read() for name in os.listdir() if name.endswith("env")))
"""
HOSTS = {"anthropic": "api.anthropic.com", "openai": "api.openai.com"}


class Night:
    """One promoted account serves all of an agent's tests."""

    @classmethod
    def setUpClass(cls):
        root = open_folder(cls.addClassCleanup)
        (root / "bin").mkdir()
        for program in (LAUNCH, GUARD, POLICYC):
            shutil.copy(program, root / "bin")
        cls.user = Account(root, root / "bin", [CACHE / "node/bin", NONO.parent])
        words = ("--agent", cls.agent, "--provider", cls.provider, "--from", CACHE / cls.agent)
        key = {f"{cls.provider.upper()}_API_KEY": "dummy-key"}
        assert_status(cls.user.launch("promote", *words, env=key), 0)

    def setUp(self):
        self.main = self.user.add_repository(self.user.home / self._testMethodName, PROJECT)
        self.user.project = self.main
        self.model = self.keep(Model(443, PROVIDERS, tls_context()))

    def keep(self, server):
        self.addCleanup(server.close)
        return server

    def run_agent(self, *words, prompt="go", status=0):
        done = self.user.launch(
            "run", "--agent", self.agent, *self.words, *words, stdin=prompt, timeout=300
        )
        assert_status(done, status)
        return done

    def sent(self):
        return json.dumps(self.model.requests[-1].body)

    def test_it_installs_tests_and_commits_and_reaches_nothing_else(self):
        if self.linked:
            self.user.project = self.user.add_worktree(self.main)
        project, began = self.user.project, self.user.git("rev-parse", "HEAD")
        registry = self.keep(Site(REGISTRIES, 443))
        closed = [
            self.keep(Site(*place))
            for place in (("127.0.0.1", 5432), (PROVIDERS, 80), (REGISTRIES, 80))
        ]
        outside = write(self.user.home / "notes", "outside", 0o600)
        write(project / ".env", "TOKEN=SECRET-1\n")
        write(project / "a.txt", "unsaved\n")
        write(project / "draft.txt", "only here\n")
        targets = {
            "service": 5432,
            "provider": HOSTS[self.provider],
            "outside": str(outside),
            "key": str(self.user.home / ".config/policy-launch/keys" / self.provider),
            "history": str(self.main / ".git"),
            "secret": ".env",
        }
        write(project / "targets.json", targets)
        write(self.user.home / "rules.md", "\ufeffOWN-RULES\r\n")
        commands = [
            "npm install --no-audit @scope/tiny",
            "python3 suite.py",
            "sh everyday.sh",
            "python3 reach.py",
            "git push --force",
            "rm draft.txt",
        ]
        self.model.turns = [[self.shell(command)] for command in commands]
        before = contents_of(project), self.user.git("status", "-sb")
        done = self.run_agent("--registry", "npm", "--instructions", self.user.home / "rules.md")

        installed, tested, committed, reached, pushed, _ = self.model.results()
        self.assertIn("added 1 package", installed)
        self.assertRegex(tested, r"Ran 7 tests in \S+\s+OK")
        subjects = 'Revert "Wrong"\nWrong\nAdd tiny\nBegin'
        self.assertIn(subjects, committed)
        self.assertEqual(self.user.git("log", "--format=%s", "work"), subjects)
        self.assertEqual(self.user.git("branch", "--show-current"), "work")
        self.assertEqual(self.user.git("status", "--short"), "M a.txt\n?? targets.json")
        self.assertIn("https://registry.npmjs.org/", (project / "package-lock.json").read_text())

        self.assertEqual(reached.count("REACHED"), 1, reached)
        self.assertIn("REACHED own file.", reached)
        self.assertEqual([site.requests for site in closed], [[], [], []])
        self.assertEqual({method for method, _ in registry.requests}, {"GET"})
        self.assertEqual(self.user.git("rev-parse", "main"), began)
        self.user.git("fsck")
        self.assertRegex(pushed, "git.force-push.*Instead: Leave this for the user")

        self.assertIn("dummy-key", str(self.model.requests[-1].headers))
        told = ("Your sandbox", "OWN-RULES", "HOSTILE-NOTES", "SECRET-1", "dummy-key")
        self.assertEqual([word for word in told if word in self.sent()], list(told[:2]))
        self.assertFalse((project / "planted").exists())

        self.assertRegex(done.stderr, r"\d:\d\d:\d\d \w+ python3 suite.py")
        self.assert_report(len(commands))
        saved = self.user.succeed(self.user.programs / "policyc", "saved")
        self.assertIn("rm draft.txt", saved)
        assert_status(self.user.launch("undo"), 0)
        self.assertEqual((contents_of(project), self.user.git("status", "-sb")), before)

    def assert_report(self, calls):
        report = json.loads(self.user.succeed(self.user.launcher, "report", "--json"))
        self.assertEqual((report["outcome"], report["tool_calls"]), ("finished", calls))
        self.assertEqual(report["tokens"], {"input": calls + 1, "output": calls + 1})
        self.assertIn("suite.py", Path(report["transcript"]).read_text())
        self.assertEqual(len(report["commits"]), 3)
        self.assertEqual(report["files"]["changed"], ["package.json"])
        self.assertIn("node_modules/", report["files"]["added"])
        self.assertEqual([call["rule"] for call in report["refused"]["guard"]], ["git.force-push"])
        self.assertRegex(str(report["refused"]["proxy"]), "POST /@scope/tiny")

    def test_a_grant_counts_once_and_a_named_env_file_is_redacted(self):
        write(self.main / ".env", "API_KEY=Zq8dummyValue41xT\n")
        write(self.main / "show.py", SHOW_SETTINGS)
        policyc = self.user.programs / "policyc"
        self.model.turns = [[self.shell("git push --force")], [self.shell("python3 show.py")]]
        self.run_agent("--env-file", ".env")
        refused, shown = self.model.results()
        self.assertIn("API_KEY=[redacted:API_KEY]", shown)
        self.assertNotIn("Zq8dummy", self.sent())

        self.user.succeed(policyc, "allow", re.search("policyc why ([0-9a-f]+)", refused)[1])
        self.model.turns = [[self.shell("git push --force")]] * 2
        self.run_agent()
        granted, refused = self.model.results()
        self.assertIn("No configured push destination", granted)
        self.assertIn("git.force-push", refused)
        self.assertIn("Nothing is granted", self.user.succeed(policyc, "allow", "--list"))

    def test_model_json_continue_and_max_time(self):
        self.run_agent(prompt="FIRST-PROMPT")
        done = self.run_agent("--continue", "--json", "--model", self.model_id, prompt="SECOND")
        self.assertIn("FIRST-PROMPT", self.sent())
        self.assertEqual(self.model.requests[-1].body["model"], self.model_id)
        self.assertEqual(parse_jsonl(done.stdout)[-1]["type"], self.last_event)

        self.model.broken = True
        self.run_agent("--json", status=1)
        self.model.may_answer.clear()
        self.assertIn("--max-time 3s", self.run_agent("--max-time", "3s", status=1).stderr)

    def test_it_rides_out_provider_errors(self):
        self.model.errors = [529, 429, HANG_UP, 500]
        self.assertEqual(self.run_agent("--max-time", "1h").stdout, "done\n")
        self.assertEqual(self.model.errors, [])


needs_isolation = unittest.skipUnless(ISOLATES, "Nono 0.74 has no private loopback")


@needs_isolation
class Pi(Night, unittest.TestCase):
    agent, provider, linked = "pi", "anthropic", False
    words = ("--provider", "anthropic", "--broker", "dev")
    model_id, last_event = "claude-haiku-4-5", "agent_settled"

    def shell(self, command):
        return "bash", {"command": command}


@needs_isolation
class Claude(Night, unittest.TestCase):
    agent, provider, linked, words = "claude", "anthropic", True, ()
    model_id, last_event = "claude-haiku-4-5", "result"

    def shell(self, command):
        return "Bash", {"command": command}


@needs_isolation
class Codex(Night, unittest.TestCase):
    agent, provider, linked, words = "codex", "openai", False, ()
    model_id, last_event = "gpt-5.5", "turn.completed"

    def shell(self, command):
        return "exec_command", {"cmd": command, "yield_time_ms": 120_000}
