"""The real launcher around stand-ins for Node, Nono and Pi, for what needs no sandbox.

The stand-in for Nono records what it is given in the worktree, then runs the worktree's `agent`
script, if there is one, in Pi's place.
"""

import functools
import time
import unittest

from launcher.account import Account, edit_json, new_policy, open_folder, sha256
from support import POLICYC, succeed, write

PI_FILES = {"pi/cli.js": b"// entrypoint\n", "pi/lib/part.js": b"// part\n"}

NODE = """#!/bin/sh
printf '{"path": "%s", "version": "VERSION", "objects": []}' "$0"
"""

NONO = """#!/bin/sh
case $1 in
  --version) echo "nono VERSION" ;;
  profile) cat "$HOME/verdict" 2>/dev/null || echo '{"valid": true, "warnings": []}' ;;
  run)
    printf '%s\\n' "$@" >nono-argv
    env >nono-environment
    cp -f "$5" nono-profile
    cat >prompt
    [ ! -e agent ] || exec sh agent ;;
esac
"""

NONO_FILES = "/nono-*\n/prompt\n/agent\n"

# LeakSanitizer cannot work under strace.
TRACED = {"ASAN_OPTIONS": "detect_leaks=0"}


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError("it did not happen in time")
        time.sleep(0.02)


def stub_policy(folder):
    new_policy(folder)
    write(folder / "unattended-policy.json", {"version": 1, "packs": ["secrets"]})
    listing = "".join(f"{sha256(content)}  {name}\n" for name, content in sorted(PI_FILES.items()))
    pin = {"entrypoint": "pi/cli.js", "files": ["pi"], "sha256": sha256(listing.encode())}
    edit_json(folder / "config/pi-package-lock.json", lambda lock: lock["pi"].update(pin))
    return folder


def add_stand_ins(root):
    """Returns the folder for PATH."""
    for name, content in PI_FILES.items():
        write(root / "pi/node_modules" / name, content)
    write(root / "tools/bin/node", NODE.replace("VERSION", "22.22.3"), 0o755)
    write(root / "tools/bin/nono", NONO.replace("VERSION", "0.74.0"), 0o755)
    return root / "tools/bin"


def build(policy):
    succeed(POLICYC, "build", policy, "-o", policy / "bin", umask=0o022)
    return policy / "bin"


@functools.cache
def stub_programs():
    return build(stub_policy(open_folder(unittest.addModuleCleanup) / "policy"))


class StubbedTest(unittest.TestCase):
    def setUp(self):
        self.user = self.new_user()

    def new_user(self, programs=None):
        root = open_folder(self.addCleanup)
        return Account(root, programs or stub_programs(), [add_stand_ins(root)])

    def replace_tool(self, name, script, version):
        write(self.user.root / "tools/bin" / name, script.replace("VERSION", version), 0o755)

    def promote(self, *words):
        return self.user.launch("promote", "--from", self.user.root / "pi", *words)

    def assert_done(self, done):
        self.assertEqual(done.returncode, 0, done.stderr)

    def assert_refused(self, done, *phrases, status=2):
        self.assertEqual(done.returncode, status, done.stderr)
        for phrase in phrases:
            self.assertIn(str(phrase), done.stderr)
        self.assertFalse((self.user.project / "nono-argv").exists(), "Nono was started")
