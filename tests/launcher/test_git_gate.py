"""The git gate in front of a real git, without Nono: what it passes on, and its own rm and mv."""

import os
import shutil
import unittest

from support import LAUNCH, environment, run, succeed, temp_folder, write

FILES = {"a.c": "a\n", "b c.c": "b\n", "src/x.c": "x\n", "src/deep/y.c": "y\n", "lib/z.c": "z\n"}

# Each with what the real git then gets.
PERMITTED = {
    "status -sb": "status --ignore-submodules=dirty -s -b",
    "--no-pager log -3 --author x": "log --no-ext-diff --no-textconv --max-count=3 --author=x",
    "log --grep --output=f": "log --no-ext-diff --no-textconv --grep=--output=f",
    "diff b -U1 -- a.c": "diff --no-ext-diff --no-textconv --ignore-submodules=dirty -U1 b -- a.c",
    "commit -am --author=x": "commit -a -m--author=x",
    "-C src add -A .": "add -A .",
    "restore --staged a.c": "restore --staged a.c",
    "branch --show-current": "branch --show-current",
    "--version": "version",
    "-c core.fsmonitor=false --literal-pathspecs ls-tree -r HEAD -- *": (
        "--literal-pathspecs ls-tree -r HEAD -- *"
    ),
    "--literal-pathspecs rev-parse --git-path index": "rev-parse --git-path index",
}

REFUSED = [
    "", "reset --hard", "update-ref -d refs/heads/main", "gc", "prune", "config a.b c", "push",
    "stash", "checkout main", "update-index -z --index-info", "branch -D main", "branch other",
    "restore a.c", "log --output=f", "log --output f", "log --out=f", "show --ext-diff",
    "diff --no-index a.c b", "diff -pOfile", "log --oneline=x", "log -n", "blame -- a.c --output=f",
    "grep -Oless x", "commit --author=x -m m", "commit -S -m m", "commit -e", "add -p",
    "add --pathspec-from-file=f", "-c core.pager=x log", "--git-dir=x status",
    "--exec-path=x status", "-C .. status", "-C nested status", "-c", "-c core.fsmonitor=x log",
    "hash-object -w a.c", "cat-file --textconv HEAD:a.c", "--literal-pathspecs rm *",
]  # fmt: skip

# Each must end as it does under the real git.
FILE_OPERATIONS = [
    ["rm", "a.c"], ["rm", "-r", "src"], ["rm", "src"], ["rm", "*.c"], ["rm", "--cached", "a.c"],
    ["rm", "absent"], ["rm", "lib/z.c"], ["rm", "-f", "lib/z.c"], ["rm", "-n", "a.c"], ["rm"],
    ["-C", "src", "rm", "../b c.c", "deep/y.c"], ["rm", "--ignore-unmatch", "absent"],
    ["mv", "a.c", "new.c"], ["mv", "a.c", "b c.c", "lib"], ["mv", "src", "lib/"],
    ["mv", "src/", "new"], ["mv", "src", "new/"], ["mv", "a.c", "b c.c"],
    ["mv", "-f", "a.c", "b c.c"], ["mv", "lib/z.c", "."], ["mv", "absent", "new"],
    ["mv", "a.c", "absent/new"], ["-C", "src", "mv", "x.c", ".."], ["mv", "a.c"],
]  # fmt: skip


class Gate(unittest.TestCase):
    def setUp(self):
        self.root = temp_folder(self.addCleanup)
        self.env = environment(HOME=self.root, PATH=f"{self.root}/bin:{os.environ['PATH']}")
        self.worktree = self.root / "worktree"
        for name, content in FILES.items():
            write(self.worktree / name, content)
        for words in (
            ["init", "-q"],
            ["add", "."],
            ["-c", "user.name=d", "-c", "user.email=d@example.invalid", "commit", "-qm", "m"],
        ):
            succeed("git", *words, cwd=self.worktree, env=self.env)
        write(self.worktree / "lib/z.c", "edited\n")

    def real_git_is(self, script):
        write(self.root / "bin/system-git", f"#!/bin/sh\n{script}\n", 0o755)

    def gate(self, words, worktree):
        return run(LAUNCH, "--git-gate", worktree, *words, cwd=worktree, env=self.env)

    def test_values_are_attached_so_that_git_reads_them_as_the_gate_did(self):
        self.real_git_is('echo "$@"')
        for call, passed in PERMITTED.items():
            with self.subTest(call):
                self.assertEqual(self.gate(call.split(), self.worktree).stdout, passed + "\n")

    def test_what_is_not_listed_never_reaches_git(self):
        self.real_git_is("echo reached")
        (self.worktree / "nested/.git").mkdir(parents=True)
        for call in REFUSED:
            with self.subTest(call):
                done = self.gate(call.split(), self.worktree)
                self.assertEqual((done.returncode, done.stdout), (126, ""))
                self.assertNotEqual(done.stderr, "")

    def outcome(self, done, worktree):
        files = sorted(
            str(path.relative_to(worktree))
            for path in worktree.rglob("*")
            if ".git" not in path.parts
        )
        listings = [
            succeed("git", *words, cwd=worktree, env=self.env)
            for words in (["ls-files", "-s"], ["status", "-s"])
        ]
        return done.returncode, files, listings

    def test_rm_and_mv_agree_with_git(self):
        self.real_git_is('exec git "$@"')
        for number, words in enumerate(FILE_OPERATIONS):
            with self.subTest(words):
                ours, theirs = (
                    shutil.copytree(self.worktree, self.root / f"{side}{number}") for side in "ab"
                )
                self.assertEqual(
                    self.outcome(self.gate(words, ours), ours),
                    self.outcome(run("git", *words, cwd=theirs, env=self.env), theirs),
                )
