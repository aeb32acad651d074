"""`policyc install`, `uninstall` and `doctor`, on settings files as users have them."""

import hashlib
import json
import os
import unittest

from hooks import HOSTS, HomeTest

from support import SANITIZED, read_jsonl, succeed, write

MINE = {"type": "command", "command": "my-own-hook"}
FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "copilot": ".copilot/hooks/policy-guard.json",
    "cursor": ".cursor/hooks.json",
    "pi": ".pi/agent/extensions/policy-guard.js",
    "opencode": ".config/opencode/plugins/policy-guard.js",
}


class InstallTest(HomeTest):
    def setUp(self):
        super().setUp()
        self.env["PATH"] = os.defpath
        self.settings = self.home / FILES["claude"]
        self.guard = self.home / ".local/share/policy-guard/installed/user/policy-guard"
        self.policy = self.home / "policy/unattended-policy.json"
        self.write_policy()

    def write_policy(self, **more):
        """Without packs, it builds quickly."""
        write(self.policy, {"version": 1, "packs": [], **more})

    def install(self, *arguments, status=0):
        return self.policyc("install", *arguments, "--policy", self.policy.parent, status=status)

    def snapshot(self):
        # A sanitizer writes the name of the build's temporary folder into the program.
        varying = self.guard if SANITIZED else None
        files = (path for path in self.home.rglob("*") if path.is_file() and path != varying)
        return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in files}

    def entry(self):
        return json.loads(self.settings.read_text())["hooks"]["PreToolUse"][-1]["hooks"][0]


class Install(InstallTest):
    def test_every_host_twice_and_back(self):
        self.assertIn("/hooks", self.install(*HOSTS))
        self.assertEqual(
            self.entry(),
            {
                "type": "command",
                "command": str(self.guard),
                "args": ["hook", "claude"],
                "timeout": 10,
                "onFailure": "block",
            },
        )
        before = self.snapshot()
        self.assertEqual(self.policyc("install", "all").count("already registered"), len(HOSTS))
        self.assertEqual(self.snapshot(), before)
        self.assertEqual(
            self.policyc("doctor", status=1).count(": registered, not confirmed"), len(HOSTS) - 1
        )
        self.assertFalse(self.log.exists())
        self.policyc("uninstall", "all")
        for name in FILES.values():
            path = self.home / name
            if "policy-guard" in path.name:
                self.assertFalse(path.exists())
            else:
                self.assertIn(json.loads(path.read_text()), ({}, {"version": 1}))

    def test_all_else_keeps_its_bytes(self):
        groups = {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [MINE]}], "Stop": []}}
        files = {
            "claude": "\ufeff" + json.dumps(groups, indent="\t").replace("\n", "\r\n"),
            "codex": '{"a":0.10,"b":1e400,"c":"\\u00e9","hooks":{"Stop":[]}}',
            "gemini": '// Mine.\n{\n    "url": "a//b" // Why.\n    /* And, "so" on. */\n}\n',
            "cursor": json.dumps({"version": 1, "hooks": {"preToolUse": [MINE]}}, indent=2),
        }
        for host, text in files.items():
            write(self.home / FILES[host], text, 0o640)
        self.install(*files)
        self.policyc("doctor", "claude", "gemini", "cursor")
        self.assertNotRegex(self.settings.read_bytes(), rb"[^\r]\n|\n\t* ")
        for host, text in files.items():
            path = self.home / FILES[host]
            self.assertEqual(path.stat().st_mode & 0o777, 0o640)
            self.assertEqual(path.with_suffix(".json.policyc-backup").read_bytes(), text.encode())
            self.policyc("uninstall", host)
            self.assertEqual(path.read_bytes(), text.encode())

    def test_our_entry_changes_in_place_and_leaves_its_neighbours(self):
        self.install("claude")
        settings = json.loads(self.settings.read_text())
        settings["hooks"]["PreToolUse"][0]["hooks"].append(MINE)
        write(self.settings, settings)
        self.assertIn("cannot ask", self.install("claude", "codex", "--attended"))
        self.assertEqual(self.entry()["args"], ["hook", "claude", "--attended"])
        self.policyc("doctor", "claude")
        self.policyc("uninstall", "claude")
        self.assertEqual(self.entry(), MINE)

    def test_a_linked_file_stays_a_link(self):
        target = write(self.home / "dotfiles/claude.json", "\n")
        self.settings.parent.mkdir()
        self.settings.symlink_to(target)
        self.assertNotIn("gemini", self.install("all"))
        self.assertTrue(self.settings.is_symlink())
        self.assertIn("policy-guard", target.read_text())
        target.unlink()
        self.assertIn("link to a file that does not exist", self.install("claude", status=1))

    def test_a_file_that_cannot_be_understood_is_left_alone(self):
        for text in ('{"a":1,}', "// a\n{}", "[]", '{"hooks":[]}', '{"hooks":{"PreToolUse":1}}'):
            write(self.settings, text)
            before = self.snapshot()
            self.assertRegex(self.install("claude", status=1), r"settings\.json:1:\d+: ")
            self.assertEqual(self.snapshot(), before)
        plugin = write(self.home / FILES["pi"], "// Someone else's.\n")
        self.assertIn("gemini: registered", self.install("claude", "pi", "gemini", status=1))
        self.policyc("uninstall", "pi", status=1)
        self.assertEqual(plugin.read_text(), "// Someone else's.\n")

    def test_a_dry_run_shows_the_diff_and_a_bad_policy_stops_everything(self):
        write(self.settings, {"model": "mine"})
        self.write_policy(default="maybe")
        before = self.snapshot()
        self.assertIn("unattended-policy.json:", self.install("claude", status=1))
        self.assertEqual(self.snapshot(), before)
        self.write_policy()
        before = self.snapshot()
        shown = self.install("claude", "--dry-run")
        self.assertIn('@@ -1,3 +1,69 @@\n {\n-  "model": "mine"\n+  "model": "mine",\n', shown)
        self.assertEqual(self.snapshot(), before)

    def test_a_project_has_its_own_guard(self):
        self.write_policy(audit="all", default="deny")
        self.install("claude", "--project")
        self.assertFalse(self.settings.exists() or self.guard.exists())
        self.policyc("doctor")
        self.settings = self.project / ".claude/settings.local.json"
        guard = self.entry()["command"]
        self.hook(self.call("claude", "Read", {"file_path": "a"}), guard=guard)
        mcp = {"claude": "mcp__a__b", "gemini": "mcp_a_b", "copilot": "a-b", "cursor": "MCP:b"}
        for host, name in {**mcp, "opencode": "a_b"}.items():
            self.hook(self.call(host, name, {}), guard=guard)
        decisions = [record["decision"] for record in read_jsonl(self.log)]
        self.assertEqual(decisions, ["allow"] + ["deny"] * 5)

    def test_attended_lasts_until_it_is_ended(self):
        self.install("claude", "pi", "--attended")
        before = self.snapshot()
        self.assertEqual(self.install("claude", "pi").count("stays attended"), 2)
        self.assertEqual(self.snapshot(), before)
        self.install("claude", "pi", "--attended", "--unattended", status=64)
        self.install("claude", "pi", "--unattended")
        self.assertEqual(self.entry()["args"], ["hook", "claude"])
        self.assertIn('"attended": false', (self.home / FILES["pi"]).read_text())

    @unittest.skipUnless(os.getuid() == 0, "only root can write a file of another user's")
    def test_a_file_keeps_its_owner(self):
        os.chown(write(self.settings, {}, 0o600), 1234, 5678)
        self.install("claude")
        self.assertEqual(
            [(path.stat().st_uid, path.stat().st_gid) for path in self.settings.parent.iterdir()],
            [(1234, 5678)] * 2,
        )

    def git(self, *arguments):
        return succeed("git", *arguments, cwd=self.project, env=self.env)

    def test_no_path_of_this_machine_can_be_committed(self):
        self.git("init", "-q")
        self.project /= "a [1] *"
        shared = [write(self.project / FILES[host], {}) for host in ("claude", "gemini")]
        self.git("add", ".")
        write(self.project / FILES["cursor"], {})
        said = self.install(*HOSTS, "--project", status=1)
        self.assertIn(f"git tracks {shared[1]}", said)
        self.assertEqual(said.count(": registered in"), len(HOSTS) - 1)
        self.assertIn("does not hold where Claude Code starts in a subfolder", said)
        self.assertNotIn("kept out of commits", self.install("cursor", "--project"))
        self.git("add", ".")
        self.assertEqual(self.git("ls-files").split(), [FILES["claude"], FILES["gemini"]])
        self.assertEqual([path.read_text() for path in shared], ["{}\n"] * 2)

    def test_an_entry_of_the_first_release_moves_out_of_the_teams_file(self):
        self.install("claude", "--project", "--attended")
        self.settings = self.project / ".claude/settings.local.json"
        entry = self.entry()
        self.settings.unlink()
        shared = {"model": "ours", "hooks": {"PreToolUse": [{"hooks": [entry]}]}}
        shared = write(self.project / FILES["claude"], shared)
        report = self.policyc("doctor", "claude")
        for part in ("registered, not confirmed", "teams commit", "no hook for the start"):
            self.assertIn(part, report)
        self.install("claude", "--project")
        self.assertEqual((self.entry(), json.loads(shared.read_text())), (entry, {"model": "ours"}))

    def test_usage(self):
        self.assertIn('did you mean "claude"', self.policyc("install", "claud", status=64))
        self.policyc("install", status=64)
        self.assertIn("no host", self.policyc("install", "all", status=1))


class Doctor(InstallTest):
    def assert_fault(self, host, says):
        report = self.policyc("doctor", host, status=1)
        self.assertIn(f"{host}: NOT PROTECTED", report)
        self.assertIn(says, report)

    def test_hosts_without_a_guard(self):
        self.assertIn("nothing is protected", self.policyc("doctor", status=1))
        self.settings.parent.mkdir()
        self.assertIn("policyc install claude", self.policyc("doctor", status=1))

    def test_a_store_that_cannot_be_written(self):
        self.install("claude")
        store = self.home / ".local/state/policy-guard/saved"
        self.assertIsNone(json.loads(self.policyc("doctor", "--json"))["store_fault"])
        self.assertFalse(store.exists())
        store.parent.mkdir(parents=True, exist_ok=True)
        store.symlink_to(self.home / "disk")
        self.assertIn(f"{store} is not a folder", self.policyc("doctor", status=1))
        (self.home / "disk").mkdir()
        self.policyc("doctor")
        write(store / "entries", "")
        report = json.loads(self.policyc("doctor", "--json", status=1))
        self.assertEqual(report["store_fault"], f"{store}/entries is not a folder")

    def test_a_host_that_cannot_be_asked_is_never_called_protected(self):
        self.install("claude", "cursor")
        write(self.home / "bin/claude", "#!/bin/sh\necho 'too old' >&2; exit 3\n", 0o755)
        self.assertIn("claude is not on PATH", self.policyc("doctor"))
        self.env["PATH"] += f":{self.home}/bin"
        self.assertNotIn("too old", self.policyc("doctor", "--no-start"))
        report = self.policyc("doctor")
        self.assertIn("it ended with status 3: too old", report)
        self.assertEqual(report.count(": registered, not confirmed"), 2)

    def test_folders_in_which_a_guard_does_not_serve(self):
        self.install("gemini", "--project")
        self.project /= "sub"
        self.assert_fault("gemini", "does not read that file from this folder")
        self.policyc("install", "pi")
        self.assertNotIn("no usable worktree", self.policyc("doctor", "pi"))
        self.project = self.home
        self.assertIn("no usable worktree", self.policyc("doctor", "pi"))

    def test_what_becomes_of_the_guard(self):
        self.install("claude", "pi")
        self.policyc("doctor")
        self.write_policy(audit="off")
        self.assertIn("Note: The guard is older than its policy", self.policyc("doctor", "claude"))
        self.policyc("install", "claude")
        self.policyc("doctor")
        self.hook("", guard=self.guard)
        self.assertFalse(self.log.exists())
        write(self.guard, "#!/bin/sh\necho '{}'\n")
        self.assert_fault("claude", "did not refuse")
        self.guard.unlink()
        self.assert_fault("claude", "guard is missing")
        self.guard.with_name("pi.mjs").unlink()
        self.assert_fault("pi", "adapter")

    def test_what_becomes_of_the_entry(self):
        self.install("claude")
        entry = self.entry()
        write(self.settings, {"hooks": {"PreToolUse": [{"hooks": [{**entry, "timeout": 99}]}]}})
        self.policyc("doctor")
        for group, says in (
            ({"matcher": "Bash", "hooks": [entry]}, "matcher"),
            ({"hooks": [{**entry, "onFailure": "continue"}]}, "fail open"),
            ({"hooks": [{**entry, "timeout": 1}]}, "fail open"),
        ):
            write(self.settings, {"hooks": {"PreToolUse": [group]}})
            self.assert_fault("claude", says)
        write(self.settings, "{")
        self.assert_fault("claude", "does not parse")

    def test_a_strangers_entry_is_never_run(self):
        command = "touch ran; : /policy-guard/installed/"
        hooks = {"PreToolUse": [{"hooks": [{"type": "command", "command": command}]}]}
        write(self.project / ".claude/settings.json", {"hooks": hooks})
        self.assert_fault("claude", "not as policyc writes it")
        self.assertFalse((self.project / "ran").exists())

    def test_off_switches(self):
        self.install("claude", "gemini", "copilot", "opencode")
        for host, path, content in (
            ("claude", self.project / ".claude/settings.local.json", {"disableAllHooks": True}),
            ("copilot", self.project / ".claude/settings.json", {"disableAllHooks": True}),
            ("gemini", self.project / ".gemini/settings.json", {"hooksConfig": {"enabled": False}}),
            ("gemini", self.home / ".gemini/trustedFolders.json", {str(self.home): "DO_NOT_TRUST"}),
        ):
            self.policyc("doctor", host)
            write(path, content)
            self.assert_fault(host, str(path))
            path.unlink()
        self.env["OPENCODE_PURE"] = "1"
        self.assert_fault("opencode", "OPENCODE_PURE")

    def test_codexs_review(self):
        self.settings = write(
            self.home / FILES["codex"], {"hooks": {"PreToolUse": [{"hooks": [MINE]}]}}
        )
        self.install("codex")
        self.assert_fault("codex", "unreviewed")
        identity = {"event_name": "pre_tool_use", "hooks": [{**self.entry(), "async": False}]}
        text = json.dumps(identity, sort_keys=True, separators=(",", ":"))
        state = f'[hooks.state."{self.settings}:pre_tool_use:1:0"]\r\n'
        trusted = f'{state}trusted_hash = "sha256:{hashlib.sha256(text.encode()).hexdigest()}"\n'
        harmless = 'a = """\n[features]\nhooks = false\n"""\nb = [\n[1], # ]\n"]"]\n'
        config = write(self.home / ".codex/config.toml", harmless + trusted)
        self.assertIn("Secrets are not redacted", self.policyc("doctor", "codex"))
        for text, says in (
            (state + "trusted_hash = 'sha256:00'\n", "changed since its review"),
            (trusted + "enabled = false # for now\n", "disabled"),
            ("features.codex_hooks = false\n" + trusted, "features.codex_hooks"),
            (trusted + "[ features ]\nhooks=false\n", "features.hooks"),
            ("features.hooks = false\n" + trusted, "features.hooks"),
            ("features = { a = [1], 'hooks' = false }\n" + trusted, "features.hooks"),
        ):
            write(config, text)
            self.assert_fault("codex", says)
