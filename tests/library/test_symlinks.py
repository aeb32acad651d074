"""Paths are judged where they really lead, on a real disk."""

import unittest

from support import batch, temp_folder, write


class Symlinks(unittest.TestCase):
    def setUp(self):
        self.root = temp_folder(self.addCleanup)
        self.home = self.root / "home"
        self.project = self.home / "project"
        write(self.project / ".git/HEAD", "")
        write(self.project / "src/main.c", "")
        write(self.home / "documents/thesis", "")
        write(self.home / ".ssh/id_rsa", "")

    def link(self, name, target):
        (self.project / name).symlink_to(target)

    def assert_rules(self, expected, **place):
        place = {"cwd": str(self.project), "home": str(self.home), **place}
        answers = batch([{"command": command, **place} for command in expected])
        self.assertEqual({c: answer["rule"] for c, answer in zip(expected, answers)}, expected)

    def test_out_of_the_worktree(self):
        self.link("docs", "../documents")
        self.link("thesis", self.home / "documents/thesis")
        self.assert_rules(
            {
                "echo x > docs/new": "files.write-outside",
                "echo x > thesis": "files.write-outside",
                "cp src/main.c docs": "files.write-outside",
                "cp src/main.c thesis": "files.write-outside",
                "touch docs/../sibling": "files.write-outside",
                "cd docs && touch new": "files.write-outside",
                f"touch {self.project}/docs/new": "files.write-outside",
                "rm docs/thesis": "files.delete-outside",
                "rm -rf docs/": "files.delete-outside",
                "rm -rf docs/*": "files.delete-outside",
                "rm docs thesis": "",
                "mv src/main.c thesis": "",
                "ln -sf src/main.c thesis": "",
                "cat docs/thesis": "",
            }
        )

    def test_to_a_secret(self):
        self.link("notes", "../.ssh/id_rsa")
        self.link("chain", "notes")
        self.link("keys", self.home / ".ssh")
        self.link(".env", "src/main.c")
        self.assert_rules(
            {
                "cat notes": "secrets.private-key",
                "cat < chain": "secrets.private-key",
                "unheard-of chain": "secrets.private-key",
                "grep -r x keys/": "secrets.private-key",
                "cat .env": "secrets.env-file",
                "ls -l notes keys": "",
            }
        )
        read = {"tool": "read", "path": "chain", "cwd": str(self.project), "home": str(self.home)}
        self.assertEqual(batch([read])[0]["rule"], "secrets.private-key")

    def test_dangling(self):
        self.link("outside", self.home / "absent/file")
        self.link("inside", "absent")
        self.assert_rules(
            {"echo x > outside": "files.write-outside", "echo x > inside": "", "rm outside": ""}
        )

    def test_loop(self):
        self.link("a", "b")
        self.link("b", "a")
        self.assert_rules({"echo x > a": "shell.opaque", "cat a": "", "rm a b": ""})

    def test_worktree_behind_a_link(self):
        door = self.home / "door"
        door.symlink_to(self.project)
        expected = {
            "touch new src/new": "",
            f"touch {door}/new {self.project}/new": "",
            "touch ../sibling": "files.write-outside",
            f"rm -rf {door}/": "files.delete-worktree",
            "rm -rf *": "files.delete-worktree",
            "rm -rf .git": "git.delete-history",
        }
        self.assert_rules(expected, cwd=str(door))
        self.assert_rules(expected, cwd=str(door), worktree=str(self.project))
        self.assert_rules(expected, worktree=str(door))

    def test_worktree_is_the_nearest_repository_and_never_home(self):
        self.assert_rules({"touch ../new": ""}, cwd=str(self.project / "src"))
        write(self.home / ".git/HEAD", "")
        self.assert_rules({"touch new": "files.write-outside"}, cwd=str(self.home))
        self.assert_rules(
            {"touch new": "", "touch ../new": "files.write-outside"},
            cwd=str(self.home / "documents"),
        )
        for too_wide in (self.home, self.root, "/"):
            self.assert_rules({"touch ../new": "files.write-outside"}, worktree=str(too_wide))

    def test_deleting_scratch_that_holds_the_worktree(self):
        project = self.root / "elsewhere/project"
        project.mkdir(parents=True)
        self.assert_rules(
            {"rm -rf ../../elsewhere": "files.delete-worktree", "rm -rf ../other": ""},
            cwd=str(project),
        )
