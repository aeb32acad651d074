"""The audit log, and `policyc log`."""

import contextlib
import json
import os
import resource
import subprocess
import time
import uuid
from datetime import datetime, timedelta, timezone

from hooks import ASKED, DENIED, DENIED_RULE, HOSTS, HomeTest

from support import GUARD, read_jsonl, write

MAX_SIZE = 4 << 20
OLDEST = 15
STARTS = {
    "claude": {"hook_event_name": "SessionStart"},
    "codex": {"hook_event_name": "SessionStart"},
    "gemini": {"hook_event_name": "SessionStart"},
    "copilot": {"source": "new"},
    "cursor": {"hook_event_name": "sessionStart", "cursor_version": "3"},
    "pi": {"type": "session_start"},
    "opencode": {"type": "start"},
}


def stamp(**ago):
    return (datetime.now(timezone.utc) - timedelta(**ago)).strftime("%Y-%m-%dT%H:%M:%SZ")


class LogTest(HomeTest):
    def start(self, host, session):
        ids = dict.fromkeys(("session_id", "sessionId", "conversation_id", "session"), session)
        done = self.hook(
            {
                **STARTS[host],
                **ids,
                "cwd": str(self.project),
                "workspace_roots": [str(self.project)],
            },
            host,
        )
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "{}\n", ""))

    def report(self, *options):
        return json.loads(self.policyc("log", "--json", *options))

    def gaps(self, *options):
        return [gap["kind"] for gap in self.report(*options)["gaps"]]


class Log(LogTest):
    def refuse(self, command=DENIED, **options):
        done = self.hook(self.shell("claude", command), **options)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertIn('"deny"', done.stdout)

    def test_a_refusal_is_recorded_and_an_allowed_call_is_not(self):
        self.hook(self.shell("claude", "ls"))
        self.hook(self.shell("claude", DENIED), "--dry-run")
        self.assertFalse(self.log.parent.exists())
        before = stamp()
        self.hook(self.shell("gemini", DENIED, dir_path="sub"))
        (record,) = read_jsonl(self.log)
        self.assertTrue(before <= record.pop("time") <= stamp())
        self.assertTrue(record.pop("reason"))
        self.assertIn(".env", record.pop("words"))
        expected = {
            "version": 1,
            "masking": 2,
            "host": "gemini",
            "session": "s1",
            "project": str(self.project),
            "cwd": str(self.project / "sub"),
            "tool": "run_shell_command",
            "input": DENIED,
            "decision": "deny",
            "rule": DENIED_RULE,
        }
        for key in ("id", "call", "policy", "instead", "place", "grantable", "whole"):
            self.assertTrue(record.pop(key), key)
        self.assertEqual(record, expected)
        self.assertEqual(self.log.stat().st_mode & 0o777, 0o600)

    def test_it_follows_xdg_and_closes_an_open_mode(self):
        self.env["XDG_STATE_HOME"] = str(self.home / "state")
        log = write(self.home / "state/policy-guard/audit.jsonl", "", 0o644)
        self.refuse()
        self.assertEqual((len(read_jsonl(log)), log.stat().st_mode & 0o777), (1, 0o600))

    def test_secrets_are_masked_and_a_long_command_keeps_its_offence(self):
        self.refuse(
            "PASSWORD=hunter2 make; " * 5000 + "cat ghp_exampleexample/.env" + "; ls" * 5000
        )
        text = self.log.read_text()
        self.assertLess(len(text), 4000)
        self.assertNotRegex(text, "hunter2|exampleexample")
        self.assertIn("PASSWORD=*** make; cat ***/.env; ls", text)

    def test_64_writers_lose_and_tear_nothing_across_a_rotation(self):
        write(self.log, "\n" * (MAX_SIZE - 100000))
        guards = []
        for writer in range(64):
            calls = [self.shell("pi", f"{DENIED} {writer} {n} {'a ' * 400}") for n in range(20)]
            guard = subprocess.Popen(
                [GUARD, "hook", "pi", "--lines"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                env=self.env,
            )
            guards.append((guard, "".join(json.dumps(call) + "\n" for call in calls).encode()))
        for guard, lines in guards:
            guard.stdin.write(lines)
            guard.stdin.close()
        self.assertEqual({guard.wait() for guard, _ in guards}, {0})
        older, newer = read_jsonl(self.log.with_name("audit.1.jsonl")), read_jsonl(self.log)
        self.assertTrue(older and newer)
        self.assertEqual(len(older + newer), 64 * 20)
        self.assertEqual(len({record["input"] for record in older + newer}), 64 * 20)

    def test_its_size_is_bounded_and_the_report_says_what_that_cost(self):
        def fill_and_refuse():
            os.truncate(self.log, MAX_SIZE)
            self.refuse()

        self.refuse()
        for _ in range(OLDEST - 1):
            fill_and_refuse()
        self.assertEqual(self.report()["refused"], OLDEST)
        self.assertNotIn("rotated", self.gaps())
        for _ in range(3):
            fill_and_refuse()
        self.assertEqual(len(list(self.log.parent.glob("*.jsonl"))), OLDEST + 1)
        self.assertIn("rotated", self.gaps())
        self.assertNotIn("rotated", self.gaps("--since", "2999-01-01"))

    def test_the_record_is_written_before_the_reply(self):
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        with contextlib.suppress(BlockingIOError):
            while True:
                os.write(writer, b" " * 4096)
        with subprocess.Popen(
            [GUARD, "hook", "pi"], stdin=subprocess.PIPE, stdout=writer, env=self.env
        ) as guard:
            guard.stdin.write(json.dumps(self.shell("pi", DENIED)).encode())
            guard.stdin.close()
            while guard.poll() is None and not (self.log.exists() and self.log.stat().st_size):
                time.sleep(0.01)
            guard.kill()
        os.close(reader)
        os.close(writer)
        self.assertEqual(len(read_jsonl(self.log)), 1)

    def test_a_torn_record_does_not_spoil_the_next(self):
        write(self.log, '{"version":1,"ti')
        self.refuse()
        torn, whole = self.log.read_text().splitlines()
        self.assertEqual(json.loads(whole)["rule"], DENIED_RULE)
        self.assertEqual((self.report()["refused"], self.gaps()), (1, ["damaged"]))
        write(self.log, f"{torn}{whole}{whole}\n")
        self.assertEqual((self.report()["refused"], self.gaps()), (2, ["damaged"]))
        write(self.log, f"{torn}\n{whole}\n")
        self.assertEqual(self.gaps("--since", "2999-01-01"), ["no-run"])

    def test_a_log_that_cannot_be_written_changes_no_verdict_and_is_reported(self):
        self.start("claude", "a")
        self.refuse(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
        self.assertEqual(self.gaps(), ["lost"])
        self.assertNotIn("Nothing was refused", self.policyc("log"))
        self.assertNotIn("lost", self.gaps("--since", "2999-01-01"))
        self.log.unlink()
        os.mkfifo(self.log)
        self.refuse()
        self.assertIn("unwritable", self.gaps())
        self.log.unlink()
        self.log.symlink_to(write(self.home / "precious", ""))
        self.refuse()
        self.assertEqual((self.home / "precious").read_text(), "")
        self.env["XDG_STATE_HOME"] = "/dev/null"
        self.refuse()
        self.assertEqual(self.gaps(), ["unwritable", "no-run"])


class Report(LogTest):
    def test_silence_counts_only_if_a_guard_ran(self):
        self.assertIn("No guard reported a run", self.policyc("log"))
        self.assertNotIn("Nothing was refused", self.policyc("log"))
        for host in HOSTS:
            self.start(host, host)
        self.start("claude", "claude")
        self.assertRegex(self.policyc("log"), r"\ANothing was refused .*; 7 guarded runs.\n\Z")
        self.assertFalse(self.log.exists())
        runs = read_jsonl(self.log.with_name("runs.jsonl"))
        self.assertEqual([run["host"] for run in runs], [*HOSTS, "claude"])
        self.assertEqual({run["project"] for run in runs}, {str(self.project)})

    def test_a_start_without_a_session_and_its_calls_are_one_run(self):
        self.start("opencode", "")
        self.hook(self.shell("opencode", DENIED) | {"sessionID": "a"})
        self.assertEqual(self.report()["runs"], 1)

    def test_a_call_cannot_pass_for_a_start(self):
        for host in HOSTS:
            call = self.shell(host, DENIED) | STARTS[host]
            self.assertIn(DENIED_RULE, self.hook(call, host).stdout)

    def test_a_transcript_without_a_guard_is_a_gap(self):
        def transcript(pattern, number, first="{}"):
            return write(self.home / pattern.format(uuid.UUID(int=number)), first + "\n")

        self.start("claude", str(uuid.UUID(int=1)))
        transcript(".claude/projects/p/{}.jsonl", 1)
        transcript(".claude/projects/p/{}/subagents/agent-a.jsonl", 1)
        os.utime(transcript(".claude/projects/p/{}.jsonl", 2), (0, 0))
        codex = ".codex/sessions/2026/rollout-2026-01-31T22-00-00-{}.jsonl"
        transcript(codex, 3, '{"payload":{"source":{"subagent":"review"}}}')
        self.assertEqual((self.report()["runs"], self.gaps()), (1, []))
        unguarded = transcript(codex, 4)
        text = self.policyc("log")
        self.assertIn(f"1 run of Codex left no sign of the guard. The latest is {unguarded}", text)
        self.assertNotIn("Nothing was refused", text)

    def test_refusals_are_grouped_by_project_and_rule(self):
        for command, cwd in ((ASKED, None), (DENIED, self.other), (DENIED, None), (DENIED, None)):
            self.hook(self.shell("pi", command, cwd))
        report = json.loads(self.policyc("log", "--json"))
        self.assertEqual(
            [(group["project"], group["rule"], group["count"]) for group in report["groups"]],
            [
                (str(self.project), DENIED_RULE, 2),
                (str(self.project), "git.stash-drop", 1),
                (str(self.other), DENIED_RULE, 1),
            ],
        )
        text = self.policyc("log")
        self.assertIn(f"{self.project}: 3 refusals\n   2  {DENIED_RULE} (deny)", text)
        self.assertIn(f"pi bash: {DENIED}  (2 times)", text)

    def test_since(self):
        self.hook(self.shell("pi", DENIED))
        (record,) = read_jsonl(self.log)
        older = [{**record, "time": stamp(hours=hours)} for hours in (100, 30, 3)]
        write(self.log.with_name("audit.1.jsonl"), "".join(json.dumps(r) + "\n" for r in older))
        spans = {
            "90m": 1,
            "2d": 3,
            "all": 4,
            "2001-01-01": 4,
            stamp(hours=4): 2,
            "2999-01-01 08:00": 0,
        }
        for since, count in spans.items():
            report = json.loads(self.policyc("log", "--json", "--since", since))
            self.assertEqual(report["refused"], count, since)
        self.assertIn("2 refusals", self.policyc("log"))
        self.assertIn("12h", self.policyc("log", "--since", "lately", status=64))

    def test_damage_is_counted_and_escapes_stay_text(self):
        write(self.log, '{"version":1,"ti\n\n{"version":2}\n')
        self.hook(self.shell("pi", "cat '\x1b[2J' .env"))
        text = self.policyc("log")
        for part in ("1 refusal", "1 damaged line", "1 record from a later version", "\\x1b[2J"):
            self.assertIn(part, text)
