"""profile and run: what Nono is given, what is refused first, and how a run ends."""

import json
import os
import signal
import subprocess
from pathlib import Path

from launcher.account import AS_ROOT, edit_json, open_folder
from launcher.stubbed import NONO, TRACED, StubbedTest, build, stub_policy, wait_for
from support import run, succeed, write

LOCAL = ("--provider", "lmstudio")
HOSTS = {
    "anthropic": "api.anthropic.com",
    "openai": "api.openai.com",
    "google": "generativelanguage.googleapis.com",
    "openrouter": "openrouter.ai",
}


class PromotedTest(StubbedTest):
    def setUp(self):
        super().setUp()
        self.assert_done(self.promote())

    def run_agent(self, *words, stdin="go", **options):
        return self.user.launch("run", *(words or LOCAL), stdin=stdin, **options)

    def seen(self, name):
        return (self.user.project / name).read_text()


class Profile(PromotedTest):
    def test_it_is_flat_and_canonical_and_makes_nothing(self):
        text = self.user.succeed(self.user.launcher, "profile", *LOCAL)
        profile = json.loads(text)
        self.assertEqual(text, json.dumps(profile, indent=2, sort_keys=True) + "\n")
        self.assertEqual(profile["network"], {"block": True, "connect_port": [1234]})
        self.assertEqual(len(profile["filesystem"]["allow"]), 3)
        self.assertEqual({"extends", "command_policies"} & set(profile), set())
        self.assertFalse(self.user.state.exists())

    def test_a_cloud_route_names_its_upstream_as_the_only_host(self):
        for provider, host in HOSTS.items():
            network = self.user.profile("--provider", provider)["network"]
            self.assertEqual(
                (network["allow_domain"], network["credentials"]), ([host], [provider])
            )

    def test_each_nono_gets_the_mediation_that_is_safe_on_it(self):
        for version, mediation in (("0.74.0", "off"), ("0.81.0", "pathname")):
            self.replace_tool("nono", NONO, version)
            self.assert_done(self.promote())
            self.assertEqual(
                self.user.profile("--provider", "openai")["linux"]["af_unix_mediation"], mediation
            )

    def test_neither_files_nor_links_nor_variables_change_it(self):
        before = self.user.profile(*LOCAL)
        for name in ("profiles/providers/lmstudio.json", ".nono/profile.json", "trust-policy.json"):
            write(self.user.project / name, {"filesystem": {"allow": ["/"]}})
        (self.user.home / "link").symlink_to(self.user.project)
        hostile = {"NONO_ALLOW": "/", "TMPDIR": self.user.home, "XDG_STATE_HOME": "relative"}
        self.assertEqual(self.user.profile(*LOCAL, "--worktree", "../link/", env=hostile), before)

    def test_a_users_core_adds_reads_but_never_secrets(self):
        policy = stub_policy(open_folder(self.addCleanup) / "policy")
        for name, folder in (("rust", "~/.rustup"), ("wide", "~/.config"), ("lost", "~/.absent")):
            core = write(
                policy / f"profiles/cores/{name}.json",
                (policy / "profiles/cores/agent-core.json").read_text(),
            )
            edit_json(
                core, lambda profile, folder=folder: profile["filesystem"].update(read=[folder])
            )
        self.user.programs = build(policy)
        (self.user.home / ".rustup").mkdir()
        self.user.add_key("openai", "dummy")
        self.assertIn(
            str(self.user.home / ".rustup"),
            self.user.profile(*LOCAL, "--core", "rust")["filesystem"]["read"],
        )
        self.assert_refused(self.run_agent(*LOCAL, "--core", "wide"), "no overlap", "keys")
        self.assert_refused(self.run_agent(*LOCAL, "--core", "lost"), "does not exist")


class Refusals(PromotedTest):
    def test_usage(self):
        for words in (
            [], ["exec"], ["run"], ["run", "--provider"], ["run", *LOCAL, *LOCAL],
            ["run", *LOCAL, "sh"], ["run", *LOCAL, "--", "sh"],
            ["run", *LOCAL, "--allow-net"], ["run", *LOCAL, "--json=1"],
            ["run", *LOCAL, "--model", "--approve"], ["profile", *LOCAL, "--continue"],
            *(["run", *LOCAL, "--max-time", text] for text in ("0", "8x", "h", "1.5h", "9" * 30)),
        ):  # fmt: skip
            with self.subTest(words):
                self.assert_refused(self.user.launch(*words, stdin="go"), "--help", status=64)

    def test_unknown_names(self):
        self.assert_refused(self.run_agent("--provider", "../cores/agent-core"), "lmstudio")
        self.assert_refused(self.run_agent(*LOCAL, "--core", "lmstudio"), "agent-core")
        self.assert_refused(self.run_agent(*LOCAL, "--broker", "x"), "dev")
        self.assert_refused(self.run_agent(*LOCAL, "--agent", "x"), "claude")
        self.assert_refused(self.run_agent(*LOCAL, "--registry", "x"), "pypi")

    def test_what_needs_a_shell_or_a_later_nono_says_so(self):
        self.assert_refused(self.run_agent(*LOCAL, "--registry", "npm"), "--broker dev")
        self.assert_refused(self.run_agent(*LOCAL, "--broker=dev", "--registry=npm"), "Nono 0.81")
        self.assert_refused(self.run_agent("--agent", "codex"), "promote --agent codex")

    def test_root(self):
        as_root = [] if AS_ROOT else ["unshare", "--map-root-user"]
        done = run(
            *as_root,
            self.user.launcher,
            "run",
            *LOCAL,
            stdin="go",
            cwd=self.user.project,
            env={"HOME": self.user.home, "PATH": "/usr/bin"},
        )
        self.assert_refused(done, "root", "ordinary user")

    def test_worktrees(self):
        home = self.user.home
        odd = {
            "a$HOME": "$ or *",
            "a*": "$ or *",
            "a\x1b[2J": "control",
            "a\udcff": "UTF-8",
            ".ssh/x": ".ssh",
            ".config": "keys",
        }
        for name in odd:
            (home / name).mkdir(parents=True)
        (home / "innocent").symlink_to("a*")
        (home / "up").symlink_to(home)
        causes = {
            **odd, "/": "home", ".": "home", "..": "home", "up": "home", "innocent": "$ or *",
            "absent": "not a folder", ".local/share": "overlaps",
            self.user.status()["store"]: "overlaps",
            self.user.programs: "could replace", self.user.root / "tools": "could replace",
        }  # fmt: skip
        for name, cause in causes.items():
            with self.subTest(ascii(name)):
                done = self.run_agent(*LOCAL, "--worktree", home / name)
                self.assert_refused(done, cause)
                self.assertNotIn("\x1b", done.stderr)

    def test_keys(self):
        cloud = ("--provider", "openai")
        self.assert_refused(self.run_agent(*cloud), "keys/openai", "0600")
        for key, mode, cause in (
            ("dummy-1", 0o640, "chmod 600"),
            ("", 0o600, "empty"),
            ("dummy-1\r\n", 0o600, "CRLF"),
            ("\ufeffdummy-1", 0o600, "byte order mark"),
        ):
            path = self.user.add_key("openai", key, mode)
            done = self.run_agent(*cloud)
            self.assert_refused(done, cause)
            self.assertNotIn("dummy-1", done.stderr)
        path.unlink()
        path.symlink_to(write(self.user.project / "key", "dummy", 0o600))
        self.assert_refused(self.run_agent(*cloud), "no overlap")

    def test_an_old_kernel(self):
        for answer in ("retval=3", "error=ENOSYS"):
            strace = ["strace", "-o", "/dev/null", "-e", f"inject=landlock_create_ruleset:{answer}"]
            self.assert_refused(
                self.user.run(*strace, self.user.launcher, "run", *LOCAL, stdin="go", env=TRACED),
                "kernel",
                "6.7",
            )

    def test_a_profile_that_nono_warns_about(self):
        write(self.user.home / "verdict", {"valid": True, "errors": [], "warnings": ["odd group"]})
        self.assert_refused(self.run_agent(), "odd group")

    def test_prompts(self):
        self.assert_refused(self.run_agent(stdin="\ufeff \r\n"), "empty")
        self.assert_refused(self.run_agent(stdin="a\0b"), "NUL")
        self.assert_refused(self.run_agent(stdin="a" * (2**24 + 1)), "16 MiB")
        self.assert_done(self.run_agent(stdin="a" * 2**24))

    def test_a_missing_guard(self):
        alone = self.user.root / "alone"
        write(alone / "policy-launch", self.user.launcher.read_bytes(), 0o755)
        self.user.programs = alone
        self.assert_refused(self.run_agent(), "policy-guard")

    def test_a_live_check_needs_approval_and_no_ci(self):
        prove = ("prove", "--provider", "openai")
        for words in (["--live"], ["--approve", "openai"], ["--live", "--approve", "google"]):
            self.assert_refused(self.user.launch(*prove, *words), "--live --approve openai")
        self.assert_refused(
            self.user.launch(*prove, "--live", "--approve", "openai", env={"CI": "true"}), "CI"
        )


class Run(PromotedTest):
    def test_nono_gets_an_environment_built_from_nothing(self):
        self.assert_done(
            self.run_agent(
                stdin="@file --version", env={"NONO_ALLOW_NET": "1", "OPENAI_API_KEY": "dummy"}
            )
        )
        names = {line.split("=")[0] for line in self.seen("nono-environment").splitlines()}
        self.assertEqual(
            names - {"PWD", "SHLVL", "_"},
            {
                "PATH",
                "LANG",
                "TERM",
                "HOME",
                "TMPDIR",
                "XDG_RUNTIME_DIR",
                "XDG_CONFIG_HOME",
                "XDG_STATE_HOME",
                "NONO_NO_UPDATE_CHECK",
                "NONO_NO_SAVE_PROMPT",
            },
        )
        argv = self.seen("nono-argv").splitlines()
        self.assertEqual(
            argv[argv.index("--") + 2], f"{self.user.status()['store']}/node_modules/pi/cli.js"
        )
        self.assertEqual(self.seen("prompt"), "@file --version")

    def run_folders(self):
        variables = json.loads(self.seen("nono-profile"))["environment"]["set_vars"]
        return [Path(variables["TMPDIR"]).parent, Path(variables["HOME"])]

    def start_waiting_agent(self, *words, script="", wrapper=()):
        """It leaves a detached process, and a temp folder that is hard to remove."""
        write(
            self.user.project / "agent",
            f"""{script}
            mkdir -p "$TMPDIR/a/b"; ln -s "$PWD" "$TMPDIR/a/link"; chmod 0 "$TMPDIR/a"
            setsid sleep 600 & echo $! >pid.new; mv pid.new pid; wait""",
        )
        (self.user.project / "pid").unlink(missing_ok=True)
        prompt = write(self.user.root / "prompt", "go")
        with prompt.open() as stdin:
            process = self.user.start(
                *wrapper,
                self.user.launcher,
                "run",
                *LOCAL,
                *words,
                stdin=stdin,
                stderr=subprocess.PIPE,
                text=True,
            )
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        wait_for((self.user.project / "pid").exists)
        return process

    def assert_all_gone(self):
        wait_for(lambda: not any(folder.exists() for folder in self.run_folders()))
        self.assertRaises(ProcessLookupError, os.kill, int(self.seen("pid")), 0)

    def test_a_failure_of_any_status_is_1(self):
        write(self.user.project / "agent", "exit 2")
        self.assertEqual(self.run_agent().returncode, 1)
        self.assertFalse(any(folder.exists() for folder in self.run_folders()))

    def test_signals_are_passed_on(self):
        for name in ("INT", "TERM", "HUP"):
            process = self.start_waiting_agent(script=f"trap 'echo {name} >got; exit 0' {name}")
            process.send_signal(getattr(signal, f"SIG{name}"))
            self.assertEqual((process.wait(), self.seen("got")), (1, f"{name}\n"))
            self.assert_all_gone()

    def test_under_nohup_a_hang_up_is_ignored(self):
        script = "trap 'echo HUP >>got' HUP; trap 'echo TERM >>got; exit' TERM"
        process = self.start_waiting_agent(script=script, wrapper=["nohup"])
        process.send_signal(signal.SIGHUP)
        self.assertRaises(subprocess.TimeoutExpired, process.wait, 0.3)
        process.terminate()
        self.assertEqual((process.wait(), self.seen("got")), (1, "TERM\n"))

    def test_instructions_that_a_link_leads_out_of_the_worktree_are_refused(self):
        (self.user.project / "AGENTS.md").symlink_to(write(self.user.home / "notes", "private"))
        self.assert_refused(self.run_agent(*LOCAL, "--instructions", "AGENTS.md"), "a link")
        self.assert_refused(self.run_agent(*LOCAL, "--instructions", "absent"), "No such file")
        write(self.user.project / "wide.md", "text".encode("utf-16"))
        self.assert_refused(self.run_agent(*LOCAL, "--instructions", "wide.md"), "UTF-8")

    def test_even_sigkill_leaves_nothing_behind(self):
        self.start_waiting_agent().kill()
        self.assert_all_gone()

    def test_max_time_ends_an_agent_that_ignores_signals(self):
        process = self.start_waiting_agent(
            "--max-time", "1s", wrapper=["env", "--ignore-signal=TERM"]
        )
        self.assertEqual(process.wait(), 1)
        self.assertIn("--max-time 1s", process.stderr.read())
        self.assert_all_gone()

    def test_continue_does_not_join_a_live_run(self):
        self.start_waiting_agent()
        done = self.run_agent(*LOCAL, "--continue")
        self.assertEqual(done.returncode, 2)
        self.assertIn("another run", done.stderr)

    def test_the_guard_inside_has_the_key_of_the_users_log(self):
        key = ".local/state/policy-guard/audit.key"
        runs = '"$HOME"/.local/state/policy-launch/worktrees/*/run-*'
        write(self.user.project / "agent", f"cat {runs}/{key} > seen")
        self.assert_done(self.run_agent())
        seen = (self.user.project / "seen").read_bytes()
        self.assertEqual((len(seen), seen), (32, (self.user.home / key).read_bytes()))

    def test_only_whole_records_reach_the_audit_log(self):
        record = json.dumps({"version": 1, "decision": "deny", "rule": "files.example"})
        write(self.user.project / "log", f'junk\n{record}\n{{"version": 1, "deci')
        write(
            self.user.project / "agent",
            'for run in "$HOME"/.local/state/policy-launch/worktrees/*/run-*; do\n'
            'logs=$run/.local/state/policy-guard; mkdir -p "$logs"; cp log "$logs/audit.jsonl"\n'
            'mkfifo "$logs/audit.1.jsonl"; done',
        )
        self.assert_done(self.run_agent())
        self.assertEqual(
            (self.user.home / ".local/state/policy-guard/audit.jsonl").read_text(), record + "\n"
        )


class WithoutNamespaces(PromotedTest):
    DEV = (*LOCAL, "--broker", "dev")

    def setUp(self):
        super().setUp()
        self.main = self.user.add_repository(self.user.home / "main", {"a": "a\n"})
        self.user.project = self.user.add_worktree(self.main)
        self.user.namespaces = False

    def git_writes(self):
        commands = self.user.profile(*self.DEV)["command_policies"]["commands"]
        return commands["system-git"]["from"]["git"]["sandbox"]["fs_write"]

    def test_the_history_is_granted_to_the_real_git_alone(self):
        self.assertEqual(self.git_writes(), [str(self.main / ".git")])
        self.assertNotIn(str(self.main), json.dumps(self.user.profile(*self.DEV)["filesystem"]))

    def test_run_names_the_limits(self):
        linked = self.run_agent(*self.DEV).stderr
        self.assertRegex(linked, "cannot listen on a port(.|\n)*burst of five")
        self.assertIn("sudo sysctl -w user.max_user_namespaces=", linked)

    def test_what_it_cannot_protect_is_refused_and_nothing_is_opened_instead(self):
        cure = "user.max_user_namespaces"
        self.replace_tool("nono", NONO, "0.81.0")
        self.assertIn(cure, self.promote().stderr)
        profile = self.user.profile(*self.DEV)
        self.assertEqual(profile["network"], {"block": True, "connect_port": [1234]})
        self.assertEqual({"/tmp", "/dev/shm"} & set(profile["filesystem"]["allow"]), set())
        self.assert_refused(self.run_agent(*self.DEV, cwd=self.main), cure, "git worktree add")
        self.assert_refused(self.run_agent(*self.DEV, "--registry", "npm"), cure)
        write(self.user.project / ".env", "TOKEN=dummy\n")
        self.assert_refused(self.run_agent(*self.DEV), cure, ".env", "--env-file")
        self.assert_done(self.run_agent(*self.DEV, "--env-file", ".env"))

    def test_a_changed_link_leads_to_no_other_repository(self):
        other = self.user.add_repository(self.user.home / "other", {"b": "b\n"})
        self.user.git("worktree", "add", "-q", self.user.project / "inner", cwd=other)
        succeed("rm", "-rf", self.user.project / "inner")
        (self.user.project / "inner").symlink_to(".")
        self.user.add_worktree(self.main, "sibling")
        link = self.user.project / ".git"
        for target in (
            other / ".git",
            other / ".git/worktrees/inner",
            self.main / ".git",
            self.main / ".git/worktrees/sibling",
        ):
            with self.subTest(target):
                write(link, f"gitdir: {target}\n")
                self.assert_refused(self.run_agent(*self.DEV), "does not list this worktree")
        link.unlink()
        link.symlink_to(other / ".git")
        self.assert_refused(self.run_agent(*self.DEV), "does not list this worktree")

    def test_a_forged_entry_earns_nothing(self):
        entry = self.user.project / "worktrees/night"
        write(entry / "gitdir", f"{self.user.project}/.git\n")
        write(entry / "commondir", f"{self.main}/.git\n")
        write(self.user.project / ".git", f"gitdir: {entry}\n")
        self.assert_refused(self.run_agent(*self.DEV), "not a plain git directory")

    def test_a_stale_entry_of_another_repository_is_not_followed(self):
        other = self.user.add_repository(self.user.home / "other", {"b": "b\n"})
        stale = other / ".git/worktrees/night"
        write(stale / "gitdir", f"{self.user.project}/.git\n")
        write(stale / "commondir", "../..\n")
        write(self.user.project / "agent", f"echo 'gitdir: {stale}' >.git")
        self.assertIn("Run no git there", self.run_agent(*self.DEV).stderr)
        (self.user.project / "nono-argv").unlink()
        self.assert_refused(self.run_agent(*self.DEV), "no longer leads to", self.main)
