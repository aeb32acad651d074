"""The tables of the most used programs agree with those programs' own help."""

import unittest

from installed import real_options
from options import (
    FLAG,
    VALUE,
    abbreviates,
    disagreements,
    false_abbreviations,
    read_table,
    shipped_programs,
)

from support import environment, succeed, temp_folder

# A program, and those of its commands in which a word's role depends on its position.
COMMANDS = {
    "awk": [""],
    "aws": ["s3 cp", "s3 mv", "s3 sync"],
    "base64": [""],
    "chmod": [""],
    "cp": [""],
    "curl": [""],
    "diff": [""],
    "docker": [
        *("", "run", "exec", "build", "cp"),
        *("compose", "compose run", "compose exec", "compose down"),
    ],
    "env": [""],
    "gh": ["api", "gist create", "release create", "release upload", "repo clone"],
    "git": [
        *("add", "checkout", "clean", "clone", "commit", "grep", "init", "mv", "push"),
        *("restore", "rm", "switch", "worktree add"),
    ],
    "grep": [""],
    "head": [""],
    "install": [""],
    "kubectl": ["exec", "cp", "get", "delete", "run"],
    "ln": [""],
    "mise": ["exec"],
    "mkdir": [""],
    "mv": [""],
    "nl": [""],
    "node": [""],
    "npm": ["exec", "install", "publish"],
    "npx": [""],
    "patch": [""],
    "python3": [""],
    "rg": [""],
    "rm": [""],
    "rsync": [""],
    "scp": [""],
    "sed": [""],
    "sort": [""],
    "split": [""],
    "ssh": [""],
    "tail": [""],
    "tar": [""],
    "timeout": [""],
    "touch": [""],
    "truncate": [""],
    "uniq": [""],
    "uv": ["run", "venv", "init", "export", "pip install"],
    "uvx": [""],
    "wget": [""],
    "xargs": [""],
}

# Where the help says that the next word is a value and it is not, or the reverse.
MISLEADING = {
    "curl": ["-h", "--help"],
    "diff": ["-C", "-U", "--GTYPE-group-format", "--LTYPE-line-format"],
    "kubectl delete": ["--cascade", "--dry-run"],
    "kubectl run": ["--cascade", "--dry-run"],
    "rsync": ["-h", "--help"],
    "sort": ["-c", "-C", "--check"],
    "uv run": ["-s", "--script", "--gui-script"],
    "xargs": ["--max-lines"],
}


class Help(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.home = temp_folder(cls.addClassCleanup)
        succeed("git", "init", "--quiet", cls.home, env=environment(HOME=cls.home))
        cls.programs = shipped_programs()

    def test_each_table_agrees_with_its_program(self):
        for program, subcommands in COMMANDS.items():
            for command in (f"{program} {words}".strip() for words in subcommands):
                with self.subTest(command):
                    real = real_options(self.home, command)
                    self.assertTrue(real, "its help was not understood")
                    table = read_table(self.programs, command)
                    wrong = disagreements(table, real)
                    if abbreviates(self.programs, command):
                        wrong += false_abbreviations(table, real)
                    wrong = [
                        line for line in wrong if line.split()[0] not in MISLEADING.get(command, [])
                    ]
                    self.assertFalse(wrong, "\n" + "\n".join(wrong))

    def test_a_spoiled_table_is_caught_both_ways(self):
        table = read_table(self.programs, "rsync")
        del table["--max-delete"]
        table["--archive"] = VALUE
        del table["--backup"]
        real = real_options(self.home, "rsync")
        self.assertIn(
            "--backup is not listed, and would be read as --backup-dir",
            false_abbreviations(table, real),
        )
        self.assertEqual(
            [line for line in disagreements(table, real) if "help" not in line and line[1] == "-"],
            [
                f"--archive takes {FLAG}, but is listed as taking {VALUE}",
                f"--max-delete takes {VALUE}, but is not listed",
            ],
        )
