"""Whatever the hook allows can be undone: shown by running it, restoring, and comparing each byte.

PG_CALLS sets how many calls are made, and PG_SEED the seed of the first tree.
"""

import collections
import hashlib
import os
import random
import shutil
import sys
import unittest
from contextlib import ExitStack

import calls
from scene import POLICYC, Scene, snapshot

CALLS = int(os.environ.get("PG_CALLS", "160"))
SEED = int(os.environ.get("PG_SEED", "1"))
CALLS_A_TREE = 32
MOVES = ("mv ", "rename", "os.replace", "--remove-source-files")


def blob_name(contents):
    data = os.fsencode(contents)
    return hashlib.sha1(b"blob %d\0%s" % (len(data), data)).hexdigest()


class Trial:
    """One tree, on which calls are tried in turn."""

    def __init__(self, add_cleanup, seed, saving):
        self.random, self.saving = random.Random(seed), saving
        self.scene = Scene(add_cleanup)
        self.scratch = self.scene.home.parent / "scratch"
        self.scratch.mkdir()
        self.scene.env["TMPDIR"] = str(self.scratch)
        calls.plant(self.scene, self.random)
        self.has_git = (self.scene.project / ".git").is_dir()
        # No call moves HEAD.
        rows = self.git_rows("ls-tree", "-rtz", "HEAD")
        self.committed = {(name, fields[2]) for fields, name in rows}
        self.committed |= {(name, "folder") for fields, name in rows if fields[1] == "tree"}

    def git_rows(self, *arguments):
        listing = self.scene.start("git", *arguments).stdout if self.has_git else ""
        rows = [row.split("\t", 1) for row in listing.split("\0") if row]
        return [(fields.split(), name) for fields, name in rows]

    def git_state(self, call):
        """The staged files that HEAD lacks, and the commits of each branch and stash."""
        if not self.has_git or "git " not in call:
            return set()
        staged = {(name, fields[1]) for fields, name in self.git_rows("ls-files", "-sz")}
        stashes = self.scene.project / ".git/logs/refs/stash"
        lines = stashes.read_text().splitlines() if stashes.exists() else []
        commits = self.scene.start("git", "rev-list", "--branches").stdout.split()
        return (staged - self.committed) | {*commits, *(line.split()[1] for line in lines)}

    def run(self, call):
        if isinstance(call, str):
            self.scene.start("bash", "-c", call)
        else:
            with open(call[1]["file_path"], "w", encoding="utf-8") as file:
                file.write("x")
        shutil.rmtree(self.scratch)
        self.scratch.mkdir()

    def is_committed(self, name, kind, contents):
        return (name, "folder" if kind == "folder" else blob_name(contents)) in self.committed

    def lost_files(self, call, before, after):
        """A moved file lives on, and git gives back what it discarded of the last commit."""
        moves = any(word in call for word in MOVES)
        present = {(kind, contents) for kind, _, contents in after.values()}
        return [
            name
            for name, (kind, mode, contents) in before.items()
            if after.get(name) != (kind, mode, contents)
            and not (moves and (kind, contents) in present)
            and not ("git " in call and self.is_committed(name, kind, contents))
        ]

    def lost_in_git(self, call, before):
        """A staged file that git moves stays staged, under its new name."""
        after = self.git_state(call) if before else set()
        moved = {item[1] for item in after if "git mv" in call}
        return [item for item in before - after if item[1] not in moved]

    def attempt(self, template):
        """Returns how it went, and the call with what it lost for good."""
        scene = self.scene
        before = snapshot(scene.project)
        call = calls.fill(template, self.random, before, scene.project)
        refusal, entry = scene.ask(call)
        if refusal:
            return "refused", None
        history = self.git_state(call)
        self.run(call)
        after = {}
        if entry and self.saving:
            if any(word in call for word in MOVES):
                after = snapshot(scene.project, "moved/")
            done = scene.start(POLICYC, "restore", entry)
            if done.returncode != 0:
                return "lost", (call, done.stderr)
        lost = self.lost_files(call, before, after | snapshot(scene.project))
        lost += self.lost_in_git(call, history)
        return ("lost", (call, lost)) if lost else ("saved" if entry else "harmless", None)


def try_calls(count, saving=True):
    outcomes, losses, templates = collections.Counter(), [], []
    for seed in range(SEED, SEED - (-count // CALLS_A_TREE)):
        with ExitStack() as stack:
            trial = Trial(stack.callback, seed, saving)
            for _ in range(min(CALLS_A_TREE, count - sum(outcomes.values()))):
                if not templates:
                    templates = calls.commands(trial.scene.env["PATH"])
                    trial.random.shuffle(templates)
                outcome, loss = trial.attempt(templates.pop())
                outcomes[outcome] += 1
                losses += [f"tree {seed}: {loss}"] if loss else []
    return outcomes, losses


@unittest.skipUnless(sys.platform == "linux", "the calls are written for GNU's programs")
class Property(unittest.TestCase):
    def test_nothing_is_lost(self):
        outcomes, losses = try_calls(CALLS)
        print(dict(outcomes), file=sys.stderr)
        self.assertFalse(losses, "\n" + "\n".join(losses))
        self.assertGreater(outcomes["saved"], CALLS / 2)

    def test_without_the_copies_much_is_lost(self):
        outcomes, _ = try_calls(CALLS_A_TREE, saving=False)
        self.assertGreater(outcomes["lost"], CALLS_A_TREE / 4)
