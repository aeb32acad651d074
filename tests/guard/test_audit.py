"""The audit log, and `policyc log`."""

import json
import os
import resource
import subprocess
from datetime import datetime, timedelta, timezone

from hooks import ASKED, DENIED, DENIED_RULE, HomeTest

from support import GUARD, read_jsonl, write

MAX_SIZE = 4 << 20


def stamp(**ago):
    return (datetime.now(timezone.utc) - timedelta(**ago)).strftime("%Y-%m-%dT%H:%M:%SZ")


class Log(HomeTest):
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
            "host": "gemini",
            "session": "s1",
            "project": str(self.project),
            "cwd": str(self.project / "sub"),
            "tool": "run_shell_command",
            "input": DENIED,
            "decision": "deny",
            "rule": DENIED_RULE,
        }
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

    def test_its_size_is_bounded(self):
        for _ in range(2):
            write(self.log, "\n" * MAX_SIZE)
            self.refuse()
        sizes = sorted(path.stat().st_size for path in self.log.parent.iterdir())
        self.assertEqual(sizes, [len(self.log.read_bytes()), MAX_SIZE])

    def test_a_log_that_cannot_be_written_changes_nothing(self):
        self.refuse(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
        self.log.unlink()
        os.mkfifo(self.log)
        self.refuse()
        self.log.unlink()
        self.log.symlink_to(write(self.home / "precious", ""))
        self.refuse()
        self.assertEqual((self.home / "precious").read_text(), "")
        self.env["XDG_STATE_HOME"] = "/dev/null"
        self.refuse()


class Report(HomeTest):
    def test_an_empty_log(self):
        self.assertIn("Nothing was refused", self.policyc("log"))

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
