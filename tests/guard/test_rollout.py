"""The hook that a team commits, `doctor --json` and `uninstall all`."""

import json
import shutil

import test_install
from test_install import FILES

from support import POLICYC, run, succeed

SHARED = {
    "claude": (".claude/settings.json", "PreToolUse"),
    "codex": (".codex/hooks.json", "PreToolUse"),
    "gemini": (".gemini/settings.json", "BeforeTool"),
}


class Rollout(test_install.InstallTest):
    def repository(self, name):
        succeed("git", "init", "-q", self.home / name)
        return self.home / name

    def policyc_in(self, folder, *arguments):
        return succeed(POLICYC, *arguments, env=self.env, cwd=folder)

    def run_shared(self, folder, host):
        file, event = SHARED[host]
        (group,) = json.loads((folder / file).read_text())["hooks"][event]
        tool = "run_shell_command" if host == "gemini" else "Bash"
        call = {"hook_event_name": event, "cwd": str(folder), "tool_name": tool}
        stdin = json.dumps({**call, "tool_input": {"command": "echo 'unclosed"}})
        env = {**self.env, "CLAUDE_PROJECT_DIR": str(folder)}
        return run("sh", "-c", group["hooks"][0]["command"], stdin=stdin, env=env, cwd=folder)

    def test_a_shared_hook_judges_stands_aside_or_says_how_to_get_the_guard(self):
        team = self.repository("team")
        self.install("pi")
        self.policyc_in(team, "install", *SHARED, "--project", "--shared")
        untracked = succeed("git", "-C", team, "ls-files", "-o", "--exclude-standard").split()
        self.assertEqual(untracked, [file for file, _ in SHARED.values()])
        for host, (file, _) in SHARED.items():
            self.assertNotIn(str(self.home), (team / file).read_text())
            self.assertIn("deny", self.run_shared(team, host).stdout)
            self.install(host)
            self.assertEqual(self.run_shared(team, host).stdout, "{}\n")
        self.policyc("uninstall", "all")
        shutil.rmtree(self.guard.parent)
        for host in SHARED:
            done = self.run_shared(team, host)
            self.assertEqual(done.returncode, 2)
            self.assertIn(f"policyc install {host}", done.stderr)
        self.policyc_in(team, "uninstall", *SHARED, "--project", "--shared")
        for file, _ in SHARED.values():
            self.assertEqual(json.loads((team / file).read_text()), {})

    def test_a_projects_own_guard_leaves_the_shared_hook_of_claude_code(self):
        team = self.repository("team")
        self.install("pi")
        self.policyc_in(team, "install", "claude", "--project", "--shared")
        self.policyc_in(team, "install", "claude", "--project")
        self.assertEqual(self.run_shared(team, "claude").stdout, "{}\n")

    def test_scopes_that_make_no_sense(self):
        for words, status, says in (
            ("claude --shared", 64, "needs --project"),
            ("claude --project --system", 64, "exclude each other"),
            ("claude --project --shared --policy x", 64, "chooses neither"),
            ("pi --system --dry-run", 1, "each user runs"),
        ):
            done = run(POLICYC, "install", *words.split(), env=self.env)
            self.assertEqual(done.returncode, status)
            self.assertIn(says, done.stderr)

    def test_doctor_gives_the_digest_of_the_policy_that_the_guard_holds(self):
        def guard():
            (host,) = json.loads(self.policyc("doctor", "claude", "--json"))["hosts"]
            self.assertEqual((host["host"], host["state"]), ("claude", "unconfirmed"))
            return host["guards"][0]

        self.install("claude")
        first = guard()
        self.assertEqual((first["scope"], first["file"]), ("user", str(self.settings)))
        self.assertIn(f"(policy {first['digest']})", succeed(self.guard, "--version"))
        self.write_policy(default="deny")
        self.assertEqual(guard(), first)
        self.install("claude")
        self.assertNotEqual(guard()["digest"], first["digest"])

    def test_uninstall_all_finds_the_projects(self):
        self.install("claude")
        kept, gone, old = map(self.repository, ("kept", "gone", "old"))
        self.policyc_in(old, "install", "claude", "--project")
        (record,) = self.guard.parents[1].glob("project-*/project")
        record.unlink()
        for folder in (kept, gone):
            self.policyc_in(folder, "install", "claude", "opencode", "--project")
        shutil.rmtree(gone)
        before = self.snapshot()
        self.assertIn(str(kept), self.policyc("uninstall", "all", "--dry-run"))
        self.assertEqual(self.snapshot(), before)
        self.assertIn("no path for 1 of", self.policyc("uninstall", "all"))
        self.assertNotIn("no path", self.policyc_in(old, "uninstall", "all"))
        for path in (kept, old):
            self.assertEqual(json.loads((path / ".claude/settings.local.json").read_text()), {})
        self.assertEqual(json.loads((self.home / FILES["claude"]).read_text()), {})
        self.assertEqual(list(kept.glob(".opencode/plugins/*")), [])
        self.assertFalse(gone.exists())
