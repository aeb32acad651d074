"""A throw-away HOME with a project in it, for tests of what the guard sees on the disk.

`prepare` runs the test's own set-up. Commands given to the guard are data, and are never run.
"""

import json
import unittest

from support import GUARD, HOME, environment, parse_jsonl, succeed, temp_folder, write

GIT_IDENTITY = {
    "GIT_AUTHOR_NAME": "test",
    "GIT_AUTHOR_EMAIL": "test@example.invalid",
    "GIT_COMMITTER_NAME": "test",
    "GIT_COMMITTER_EMAIL": "test@example.invalid",
    "GIT_CONFIG_NOSYSTEM": "1",
}
COMMIT = "git init -q -b main && git add -A && git commit -q --allow-empty -m base"


class ProjectTest(unittest.TestCase):
    def setUp(self):
        self.home = temp_folder(self.addCleanup) / "home"
        self.project = self.home / "project"
        self.project.mkdir(parents=True)

    def here(self, text):
        return text.replace(HOME, str(self.home))

    def prepare(self, files=None, setup=COMMIT):
        for name, content in (files or {}).items():
            write(self.project / name, content)
        env = environment(HOME=self.home, **GIT_IDENTITY)
        succeed("bash", "-ec", setup, cwd=self.project, env=env)

    def ask(self, lines, argv, cwd, env):
        variables = {"HOME": self.home, "CLAUDE_PROJECT_DIR": cwd}
        variables.update({name: self.here(str(value)) for name, value in env.items()})
        stdin = "".join(self.here(json.dumps(line)) + "\n" for line in lines)
        return parse_jsonl(succeed(GUARD, *argv, stdin=stdin, env=environment(**variables)))

    def batch(self, calls, cwd=None, **env):
        """The answers of `batch`, which saves nothing. A call is a command or a batch line."""
        cwd = str(cwd or self.project)
        lines = [{"cwd": cwd, **({"command": c} if isinstance(c, str) else c)} for c in calls]
        return self.ask(lines, ["batch"], cwd, env)

    def hook(self, commands, cwd=None, **env):
        """The answers that Claude Code's hook would give."""
        cwd = str(cwd or self.project)
        envelope = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "cwd": cwd}
        lines = [{**envelope, "tool_input": {"command": command}} for command in commands]
        return self.ask(lines, ["hook", "claude", "--lines", "--dry-run"], cwd, env)

    def assert_rules(self, expected, ask=None, **options):
        """`expected` has each command with the rule that refuses it, or "" if it is allowed."""
        answers = (ask or self.batch)(list(expected), **options)
        self.assertEqual(len(answers), len(expected))
        wrong = [
            f"{command!r}: expected {rule!r}, got {answer['rule']!r}"
            for (command, rule), answer in zip(expected.items(), answers)
            if answer["rule"] != rule
        ]
        self.assertFalse(wrong, "\n" + "\n".join(wrong))
