"""The README's first example and the recipes, as a reader would follow them. Those that need root
or a real host are in tests/e2e/hosts."""

import json
import re
import shutil
import unittest

from support import BIN, ROOT, environment, succeed, temp_folder, write
from support.recipes import recipe


class Recipes(unittest.TestCase):
    def setUp(self):
        self.home = temp_folder(self.addCleanup)
        self.project = self.home / "project"
        self.thesis = write(self.project / "notes/thesis.md", "the only copy")
        succeed("git", "init", "-q", self.project)
        self.env = environment(HOME=self.home, PATH=f"{BIN}:/usr/bin:/bin")

    def type_in(self, lines):
        return succeed("sh", "-ec", lines, env=self.env, cwd=self.project, timeout=300)

    def agent(self, command):
        """What the hook that Claude Code has registered says to a call, which is not run."""
        settings = json.loads((self.home / ".claude/settings.json").read_text())
        hook = settings["hooks"]["PreToolUse"][0]["hooks"][0]
        call = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "cwd": str(self.project)}
        stdin = json.dumps({**call, "tool_input": {"command": command}})
        env = {**self.env, "CLAUDE_PROJECT_DIR": str(self.project)}
        return succeed(hook["command"], *hook["args"], stdin=stdin, env=env, cwd=self.project)

    def test_the_readmes_promise(self):
        shown = re.search(r"```console\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
        call, note, restore, restored = shown[1].splitlines()
        self.type_in("policyc install claude")
        self.assertIn(note, self.agent(call.removeprefix("agent$ ")))
        shutil.rmtree(self.thesis.parent)
        self.assertIn(restored, self.type_in(restore.removeprefix("you$ ")))
        self.assertEqual(self.thesis.read_text(), "the only copy")

    def test_it_refused_something(self):
        self.type_in("policyc install claude && mkdir ../docs-site")
        once, further = "touch /srv/once", "touch ../docs-site/page"
        for call in (further, once):
            self.assertIn("files.write-outside", self.agent(call))
        self.assertIn(once, self.type_in(recipe("It refused something")))
        self.assertEqual((self.agent(once), self.agent(further)), ("{}\n", "{}\n"))
        self.assertIn("files.write-outside", self.agent(once))

    def test_i_lost_a_file(self):
        self.type_in("policyc install claude")
        self.agent("rm -r notes")
        shutil.rmtree(self.thesis.parent)
        self.assertIn("rm -r notes", self.type_in(recipe("I lost a file")))
        for path in (self.thesis, self.home / "look/notes/thesis.md"):
            self.assertEqual(path.read_text(), "the only copy")

    def test_a_rule_for_an_in_house_tool(self):
        self.type_in(recipe("A rule for an in-house tool"))
        self.assertIn("acme.production", self.agent("bash -c 'shipit deploy --env=prod'"))
        self.assertEqual(self.agent("shipit deploy --env=staging"), "{}\n")
