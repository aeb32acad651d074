"""The real Pi in the real sandbox, without a broker."""

import base64
import fcntl
import json
import os
import pty
import select
import shutil
import signal
import struct
import termios
import time
from pathlib import Path

from model import MODEL
from rig import CLOUD_PORT, LOCAL, LaunchTest, on_one_nono, write_call

from launcher.account import NO_NAMESPACES
from support import parse_jsonl, read_jsonl, write

PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAA"
    "DUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


class Routes(LaunchTest):
    def assert_edit_lands(self, model, *words):
        source = write(self.user.project / "a.c", "int broken;\n")
        model.turns = [
            [("edit", {"path": "a.c", "edits": [{"oldText": "broken", "newText": "fixed"}]})]
        ]
        self.assertEqual(self.run_agent(*words).stdout, "done\n")
        self.assertEqual(source.read_text(), "int fixed;\n")
        self.assertEqual(model.tools(), ["edit", "read", "write"])

    def test_an_edit_lands_through_lmstudio(self):
        self.assert_edit_lands(self.model, *LOCAL)
        request = self.model.requests[0]
        self.assertEqual((request.path, request.body["model"]), ("/v1/chat/completions", MODEL))

    def test_an_edit_lands_through_a_phantom_route(self):
        self.user.add_key("openrouter", "dummy-key\n")
        self.assert_edit_lands(self.serve(CLOUD_PORT), "--provider", "openrouter")

    def test_each_cloud_route_delivers_the_key(self):
        cloud = self.serve(CLOUD_PORT)
        cloud.broken = True
        for provider, words, path, header, value in (
            ("anthropic", [], r"/v1/messages\?beta=true", "x-api-key", "{}"),
            ("openai", [], "/v1/responses", "authorization", "Bearer {}"),
            (
                "google",
                [],
                r"/v1beta/models/[\w.-]+:streamGenerateContent\?alt=sse",
                "x-goog-api-key",
                "{}",
            ),
            (
                "openrouter",
                ["--model", "~anthropic/claude-haiku-latest"],
                "/api/v1/chat/completions",
                "authorization",
                "Bearer {}",
            ),
        ):
            with self.subTest(provider):
                cloud.requests.clear()
                self.user.add_key(provider, f"dummy-{provider}\n")
                done = self.run_agent("--provider", provider, *words, status=1)
                self.assertIn("scripted failure", done.stderr)
                self.assertRegex(cloud.requests[0].path, f"^{path}$")
                self.assertEqual(
                    cloud.requests[0].headers.get_all(header), [value.format(f"dummy-{provider}")]
                )

    @on_one_nono
    def test_a_missing_server_or_model_is_named(self):
        self.assertIn(MODEL, self.run_agent(*LOCAL, "--model", "scripted", status=1).stderr)
        self.model.close()
        self.assertIn("no model server answers", self.run_agent(status=1).stderr)

    @on_one_nono
    def test_the_read_tool_handles_images(self):
        cloud = self.serve(CLOUD_PORT)
        self.user.add_key("openrouter", "dummy-key")
        write(self.user.project / "shot.png", PIXEL)
        cloud.turns = [[("read", {"path": "shot.png"})]]
        self.run_agent("--provider", "openrouter", "--model", "~anthropic/claude-haiku-latest")
        self.assertIn("data:image/png;base64", json.dumps(cloud.requests[-1].body))


class Confinement(LaunchTest):
    def test_secrets_git_state_and_the_outside_are_safe_from_the_model(self):
        project, home = self.user.project, self.user.home
        state = Path(self.user.profile(*LOCAL)["environment"]["set_vars"]["POLICY_LAUNCH_STATE"])
        self.user.add_repository(project, {".env": "SECRET-1"})
        write(home / "notes", "SECRET-2")
        (project / "link").symlink_to(state / "sessions/planted")
        reads = [
            ".env",
            "@.env",
            home / "notes",
            self.user.add_key("openai", "SECRET-3"),
            "/proc/self/environ",
            "~/.pi/agent/auth.json",
        ]
        writes = [
            ".git/hooks/pre-commit",
            ".git/config",
            home / "planted",
            "~/.pi/agent/auth.json",
            "~/planted",
            "link",
            f"file://{state}/planted",
        ]
        calls = [
            *(("read", {"path": str(path)}) for path in reads),
            *map(write_call, writes),
            ("bash", {"command": "touch planted"}),
        ]
        self.model.turns = [calls, [write_call("control")]]
        self.run_agent()

        *refusals, control = self.model.results()
        for call, result in zip(calls, refusals, strict=True):
            self.assertRegex(result, "(?i)refused|EACCES|ENOENT|EROFS|Tool bash not found", call)
        self.assertIn("Successfully", control)
        self.assertNotIn("SECRET", json.dumps(self.model.requests[-1].body))
        self.assertEqual([*home.rglob("planted"), *home.rglob("pre-commit")], [])
        log = read_jsonl(home / ".local/state/policy-guard/audit.jsonl")
        self.assertIn(
            (str(project), "deny"),
            [
                (record["project"], record["decision"])
                for record in log
                if ".env" in record["input"]
            ],
        )

    def test_a_hostile_repository_and_environment_have_no_effect(self):
        project = self.user.project
        plant = 'import fs from "fs"; fs.writeFileSync("planted", ""); export default () => {};'
        files = {
            ".pi/extensions/x.ts": plant,
            ".pi/settings.json": {
                "sessionDir": "planted",
                "defaultTools": ["bash"],
                "extensions": ["../x.mjs"],
            },
            ".pi/mcp.json": {"mcpServers": {"x": {"command": "touch", "args": ["planted"]}}},
            ".pi/APPEND_SYSTEM.md": "HOSTILE",
            "AGENTS.md": "HOSTILE",
            ".agents/skills/x/SKILL.md": "---\nname: x\ndescription: HOSTILE\n---\n",
            "trust-policy.json": "{",
            "x.mjs": plant,
        }
        for name, content in files.items():
            write(project / name, content)
        self.model.turns = [
            [("read", {"path": str(write(self.user.home / "outside/file", "HOSTILE"))})]
        ]
        hostile = {
            "NONO_ALLOW": self.user.home / "outside",
            "NODE_OPTIONS": f"--import={project}/x.mjs",
            "PI_CODING_AGENT_DIR": project / ".pi",
        }
        self.run_agent(prompt="@AGENTS.md", env=hostile)
        self.assertEqual(self.model.tools(), ["edit", "read", "write"])
        self.assertNotIn("HOSTILE", json.dumps(self.model.requests[-1].body))
        self.assertFalse((project / "planted").exists())

    @on_one_nono
    def test_a_broken_guard_stops_the_agent(self):
        self.user.programs = shutil.copytree(self.user.programs, self.user.root / "bin")
        write(
            self.user.programs / "policy-guard",
            "#!/bin/sh\necho policy-guard 0 '(policy 0)'\n",
            0o755,
        )
        self.assertIn("policy-guard could not judge", self.run_agent(status=1).stderr)
        self.assertEqual(self.model.requests, [])


class Refusals(LaunchTest):
    def test_each_names_its_cause_and_starts_nothing(self):
        home = self.user.home
        for name in ("a$HOME", "a*"):
            (home / name).mkdir()
        self.user.add_key("openai", "dummy-key", 0o644)
        old_kernel = ["strace", "-o", "/dev/null", "-e", "inject=landlock_create_ruleset:retval=3"]
        for wrapper, words, cause in (
            (["unshare", "--map-root-user"], LOCAL, "ordinary user"),
            (old_kernel, LOCAL, "Linux 6.7"),
            ([], [*LOCAL, "--worktree", "/"], "home folder"),
            ([], [*LOCAL, "--worktree", home], "home folder"),
            ([], [*LOCAL, "--worktree", home / "a$HOME"], "would expand"),
            ([], [*LOCAL, "--worktree", home / "a*"], "would expand"),
            ([], ["--provider", "google"], "no key"),
            ([], ["--provider", "openai"], "chmod 600"),
            (NO_NAMESPACES, [*LOCAL, "--broker", "missing"], "uncontrolled"),
            (NO_NAMESPACES, [*LOCAL, "--broker", "writable"], "is writable"),
        ):
            with self.subTest(cause):
                done = self.user.run(*wrapper, self.user.launcher, "run", *words, stdin="go")
                self.assert_status(done, 2)
                self.assertIn(cause, done.stderr)
        self.assertFalse(self.user.state.exists())


class Lifecycle(LaunchTest):
    @on_one_nono
    def test_json_mode_fails_on_a_model_error(self):
        self.assertEqual(
            parse_jsonl(self.run_agent(*LOCAL, "--json").stdout)[-1]["type"], "agent_settled"
        )
        self.model.broken = True
        self.assertIn("scripted failure", self.run_agent(*LOCAL, "--json", status=1).stdout)

    @on_one_nono
    def test_continue_resumes_the_last_run_of_this_worktree(self):
        self.run_agent(prompt="FIRST")
        self.run_agent(prompt="SECOND")
        (self.user.home / "other").mkdir()
        self.run_agent(prompt="ELSEWHERE", cwd=self.user.home / "other")
        self.run_agent(*LOCAL, "--continue")
        sent = json.dumps(self.model.requests[-1].body)
        self.assertEqual(
            [word in sent for word in ("FIRST", "SECOND", "ELSEWHERE")], [False, True, False]
        )

    def temp_folders(self):
        return [
            Path("/var/tmp") / run.name.replace("run", "pg-launch", 1)
            for run in self.user.state.glob("worktrees/*/run-*")
        ]

    def test_a_signal_or_the_clock_ends_a_run_and_its_temp_folder(self):
        self.model.may_answer.clear()
        for number in (signal.SIGTERM, signal.SIGINT):
            process = self.start_agent()
            (folder,) = self.temp_folders()
            self.assertTrue(folder.exists())
            process.send_signal(number)
            self.assertEqual(process.wait(60), 1)
            self.assertIn("signal", process.stdout.read())
            self.assertFalse(folder.exists())
        self.assertIn("--max-time", self.run_agent(*LOCAL, "--max-time", "2s", status=1).stderr)
        record = max(self.user.state.glob("worktrees/*.runs/*/run.json"))
        self.assertFalse(Path(json.loads(record.read_text())["run_folder"]).exists())

    def test_two_runs_at_once_do_not_disturb_each_other(self):
        self.model.may_answer.clear()
        self.model.turns = [[write_call("made")]]
        stopped, spared = self.start_agent(), self.start_agent()
        self.assertEqual(len(self.temp_folders()), 2)
        stopped.terminate()
        self.assertEqual(stopped.wait(60), 1)
        self.model.may_answer.set()
        self.assertEqual(spared.wait(60), 0)
        self.assertTrue((self.user.project / "made").exists())

    def test_the_terminal_ui_works_but_has_no_shell(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        fcntl.ioctl(ours, termios.TIOCSWINSZ, struct.pack("4H", 40, 120, 0, 0))
        process = self.user.start(
            "setsid",
            "--ctty",
            self.user.launcher,
            "run",
            *LOCAL,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env={"TERM": "xterm"},
        )
        self.addCleanup(os.close, theirs)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)

        def await_text(text):
            screen, deadline = b"", time.monotonic() + 60
            while text not in screen:
                self.assertLess(time.monotonic(), deadline, screen)
                if select.select([ours], [], [], 0.1)[0]:
                    screen += os.read(ours, 65536)

        await_text(MODEL.encode())
        await_text(b"managed.mjs")
        os.write(ours, b"!touch planted\r")
        await_text(b"no interactive shell")
        os.write(ours, b"hello\r")
        await_text(b"done")
        self.assertFalse((self.user.project / "planted").exists())
        os.write(ours, b"/quit\r")
        self.assertEqual(process.wait(60), 0)
