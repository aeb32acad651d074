"""A kill, and a full disk, at each system call by which a save or a restore writes."""

import json
import shutil
import sys
import unittest

from scene import GUARD, POLICYC, SceneTest, snapshot

WRITING = [
    "mkdir",
    "mkdirat",
    "openat",
    "write",
    "linkat",
    "renameat",
    "renameat2",
    "unlinkat",
    "symlinkat",
    "ioctl",
]
REASON = "permissionDecisionReason"
CALL = "rm -rf d; git checkout HEAD -- a; git branch -D x"


@unittest.skipUnless(sys.platform == "linux" and shutil.which("strace"), "it needs strace")
class Faults(SceneTest):
    def setUp(self):
        super().setUp()
        self.sh("git init -q; echo 1 > a; git add a; git commit -qm a; git checkout -qb x")
        self.sh("git commit -q --allow-empty -m x; git checkout -q main; echo 2 > a; git add a")
        self.write("d/large", bytes(range(256)) * 1500)
        self.write("d/small")
        self.sh("ln -s small d/link; echo 3 > a")
        self.before = snapshot(self.project)
        self.trace = self.home / "trace"
        # The leak checker cannot run in a traced program.
        self.env["ASAN_OPTIONS"] = "detect_leaks=0"

    def traced(self, options, *argv, **more):
        return self.start("strace", "-qqy", "-o", self.trace, *options, *argv, **more)

    def steps(self, *argv, **more):
        """Each call that touches the store or writes the project: its name, and its number."""
        self.traced(["-e", "trace=?" + ",?".join(WRITING)], *argv, **more)
        counts, steps = {}, []
        for line in self.trace.read_text().splitlines():
            name = line.split("(")[0]
            counts[name] = counts.get(name, 0) + 1
            if name in WRITING and ("/.local" in line or ".restoring-" in line):
                steps.append((name, counts[name]))
        self.assertGreater(len(steps), 15)
        return steps

    def assert_only_whole_entries(self):
        entries = self.entries()
        for entry in entries:
            copy = self.home / "copy"
            self.policyc("restore", entry["id"], "--to", copy)
            found = snapshot(copy)
            self.assertEqual({name: found[name] for name in self.before}, self.before)
            self.assertEqual(found["a.staged"][2], b"2\n")
            self.assertEqual(entry["refs"], ["refs/heads/x"])
            shutil.rmtree(copy)
        return len(entries)

    def hook_at_each_step(self, fault):
        hook = {"stdin": self.payload(CALL)}
        for name, number in self.steps(GUARD, "hook", **hook):
            shutil.rmtree(self.home / ".local", ignore_errors=True)
            inject = ["-e", f"trace={name}", "-e", f"inject={name}:{fault}:when={number}"]
            yield self.traced(inject, GUARD, "hook", **hook)

    # Git's output arrives in pieces that vary, so a fault may land a step early or late.

    def test_a_kill_leaves_only_whole_entries(self):
        killed = 0
        for done in self.hook_at_each_step("signal=KILL"):
            killed += done.returncode != 0
            self.assertIsNotNone(self.ask(CALL)[1])
            self.assertIn(self.assert_only_whole_entries(), (1, 2))
        self.assertGreater(killed, 15)

    def test_a_full_disk_refuses_unless_the_entry_is_whole(self):
        explained = 0
        for done in self.hook_at_each_step("error=ENOSPC"):
            entries = self.assert_only_whole_entries()
            if done.returncode != 2:
                reason = json.loads(done.stdout)["hookSpecificOutput"].get(REASON, "")
                self.assertEqual(entries, 0 if reason else 1)
                explained += "cannot be written (No space left on device)" in reason
        self.assertGreater(explained, 15)

    def test_an_interrupted_restore_loses_nothing(self):
        entry = self.lose("rm -r d")

        def restore(run, *options):
            self.sh("rm -rf d; mkdir d; echo later > d/large")
            for later in self.store.glob("entries/*"):
                if later.name != entry:
                    shutil.rmtree(later)
            return run(*options, POLICYC, "restore", entry)

        restore(self.start)
        for name, number in restore(self.steps):
            for fault in ("signal=KILL", "error=ENOSPC"):
                inject = ["-e", f"trace={name}", "-e", f"inject={name}:{fault}:when={number}"]
                done, found = restore(self.traced, inject), snapshot(self.project)
                if done.returncode == 0:
                    self.assertEqual(found, self.before)
                if found["d/large"][2] != b"later\n":
                    self.assertEqual(found["d/large"], self.before["d/large"])
                    self.assertEqual(self.entries()[-1]["paths"], [str(self.project / "d/large")])
