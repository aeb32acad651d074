"""A throw-away HOME with a project, in which calls are put to the hook and then really run.

Only the tests' own commands are run, on the tests' own files, and never as root.
"""

import atexit
import functools
import json
import os
import re
import shutil
import stat
import subprocess
import tempfile
import unittest
from pathlib import Path

import support

GUARD, POLICYC = "policy-guard", "policyc"
NOBODY = 65534
NOTE = re.compile(r"policyc restore ([0-9a-f]{13})$")


@functools.cache
def programs():
    """Gives up root, and returns a folder with the programs that can still be reached."""
    folder = Path(tempfile.mkdtemp(prefix="policy-guard-test-")).resolve()
    for program in (support.GUARD, support.POLICYC):
        shutil.copy(program, folder)
    if os.getuid() == 0:
        os.chown(folder, NOBODY, NOBODY)
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    atexit.register(shutil.rmtree, folder)
    return folder


def snapshot(folder, prefix=""):
    """Each path below a folder but its own .git: (kind, mode, contents)."""
    found = {}
    for entry in os.scandir(folder):
        name, status = prefix + entry.name, entry.stat(follow_symlinks=False)
        mode = stat.S_IMODE(status.st_mode)
        if name == ".git" and entry.is_dir():
            continue
        if entry.is_symlink():
            found[name] = ("link", 0, os.readlink(entry.path))
        elif entry.is_dir():
            found[name] = ("folder", mode, None)
            found.update(snapshot(entry.path, name + "/"))
        elif entry.is_file():
            with open(entry.path, "rb") as file:
                found[name] = ("file", mode, file.read())
        else:
            found[name] = ("fifo", mode, None)
    return found


class Scene:
    def __init__(self, add_cleanup):
        path = f"{programs()}:/usr/local/bin:/usr/bin:/bin:/opt/homebrew/bin"
        self.home = support.temp_folder(add_cleanup) / "dev's home"
        self.project = self.home / "project"
        self.project.mkdir(parents=True)
        self.store = self.home / ".local/state/policy-guard/saved"
        support.write(
            self.home / ".gitconfig",
            "[user]\nname = t\nemail = t@example.com\n[init]\ndefaultBranch = main\n",
        )
        self.env = support.environment(
            HOME=self.home,
            CLAUDE_PROJECT_DIR=self.project,
            PATH=path,
        )

    def start(self, *argv, cwd=None, **options):
        return support.run(*argv, env=self.env, cwd=cwd or self.project, **options)

    def sh(self, script):
        return support.succeed("bash", "-ec", script, env=self.env, cwd=self.project)

    def write(self, name, content="only copy\n", mode=None):
        return support.write(self.project / name, content, mode)

    def payload(self, call):
        """A call is a command, or one of Claude Code's tools and its arguments."""
        tool, arguments = ("Bash", {"command": call}) if isinstance(call, str) else call
        event = {"hook_event_name": "PreToolUse", "cwd": str(self.project)}
        return json.dumps({**event, "tool_name": tool, "tool_input": arguments})

    def ask(self, call, *options, guard=GUARD):
        """The refusal or None, and the id of the entry that the agent was told of or None."""
        done = self.start(guard, "hook", "claude", *options, stdin=self.payload(call))
        if done.returncode != 0:
            raise subprocess.CalledProcessError(done.returncode, call, done.stdout, done.stderr)
        reply = json.loads(done.stdout).get("hookSpecificOutput", {})
        told = NOTE.search(reply.get("additionalContext", ""))
        return reply.get("permissionDecisionReason"), told and told[1]

    def entries(self, *options):
        done = self.start(POLICYC, "saved", "--json", *options)
        if done.returncode != 0 or done.stderr:
            raise AssertionError(done.stderr)
        return json.loads(done.stdout)["entries"]


class SceneTest(unittest.TestCase, Scene):
    def setUp(self):
        Scene.__init__(self, self.addCleanup)

    def lose(self, command):
        """Asks the hook, runs the command, and returns the entry's id."""
        refusal, entry = self.ask(command)
        self.assertIsNone(refusal)
        self.assertIsNotNone(entry, command)
        self.sh(command)
        return entry

    def policyc(self, *arguments, status=0, cwd=None):
        done = self.start(POLICYC, *arguments, cwd=cwd)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def read(self, name):
        return (self.project / name).read_text()

    def contents(self):
        """The bytes of each copy in the store."""
        return [copy.read_bytes() for copy in self.store.glob("contents/*")]
