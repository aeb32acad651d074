"""A find or grep -l that feeds a change is run on the real disk."""

import os
import time

from support import succeed, write
from support.project import COMMIT, ProjectTest

FILES = {
    "src/foo.txt": "foo\n",
    "src/a.py": "import foo\n",
    "src/a.pyc": "x",
    "src/deep/b.PYC": "x" * 3000,
    "notes/empty.md": "",
    "notes/with space.md": "Foo bar\n",
}
HISTORY, INTERNALS = "git.delete-history", "git.write-internals"
EDIT = "sed -i s/foo/bar/g"


class Searches(ProjectTest):
    def setUp(self):
        super().setUp()
        self.prepare(FILES, f"{COMMIT} && git gc -q && rm -rf .git/hooks")

    def test_deletions_that_reach_git(self):
        commands = [
            "find . -size +0 -delete",
            "find . -type f -mmin -60 -delete",
            "find . -name '*.idx' -delete",
            "find . -iname '*.IDX' -exec rm {} +",
            "find . -type d -empty -delete",
            "find . -name '*.pyc' -delete; find . -type d -empty -delete",
            "find . -type d -empty -exec rmdir {} \\;",
            "find . -type d -name 'log*' -exec rm -r {} +",
            r"find . -regex '.*\.\(idx\|pack\)' -delete",
            "find . -name '*.idx' -execdir rm {} \\;",
            "find . -name '*.idx' -print0 | sort -z | xargs -0 rm",
            "find . -name '*.idx' | xargs -I{} mv {} {}.old",
            "find . -name '*.idx' | grep -v src | xargs rm",
            "find . -name '*.idx' -exec sh -c 'rm \"$1\"' _ {} \\;",
            "rm $(find . -name '*.idx')",
            "for f in $(find . -name '*.idx'); do rm \"$f\"; done",
            "find . -name '*.idx' | while read -r f; do rm \"$f\"; done",
            "while read -r f; do rm \"$f\"; done < <(find . -name '*.idx')",
            "find . -name '*.idx' > /tmp/list; xargs rm < /tmp/list",
            "cd src && find .. -name '*.idx' -delete",
            "find .g* -name '*.idx' -delete",
            "find . -depth -path ./.git -prune -o -name '*.idx' -exec rm {} +",
        ]
        self.assert_rules(dict.fromkeys(commands, HISTORY))

    def test_edits_that_reach_git(self):
        commands = [
            f"find . -type f -exec {EDIT} {{}} +",
            f"grep -rl foo . | xargs {EDIT}",
            f"grep -rliE 'F(o)+\\.txt' | xargs {EDIT}",
            f"{EDIT} $(grep -rl -e nothing -e foo .)",
            f"grep -rL foo . | xargs {EDIT}",
            f"find . -type f | xargs grep -l foo | xargs {EDIT}",
            f"find . -type f -exec grep -l foo {{}} + | xargs {EDIT}",
            f"rg -l --hidden -a foo | xargs {EDIT}",
        ]
        self.assert_rules(dict.fromkeys(commands, INTERNALS))

    def test_what_keeps_out_of_git(self):
        commands = [
            "find . -name '*.pyc' -delete",
            "find . -type d -name __pycache__ -exec rm -rf {} +",
            "find . -type f -mtime +30 -delete",
            "find . -type f -size +10M -delete",
            "find . -maxdepth 1 -type f -size +0 -delete",
            "find . -type d -empty -not -path './.git/*' -delete",
            "find . -path ./.git -prune -o -name '*.idx' -exec rm {} +",
            "find . -name .git -prune -o -type f -size +0 -print | xargs rm",
            "find . -name '*.idx' | grep -v .git | xargs rm",
            "find . -name '*.idx' | grep '^./src' | xargs rm",
            "find . -name '*.idx' -print -o -name '*.pyc' -delete",
            "find * -size +0 -delete",
            "find . -type f -exec chmod u+w {} +",
            "find . -name '*.idx' | xargs ls -l",
            f"find . -type f ! -path '*/.git/*' -exec {EDIT} {{}} +",
            f"grep -rl foo . --exclude-dir=.git | xargs {EDIT}",
            f"grep -rl --exclude-dir={{.git,dist}} foo . | xargs {EDIT}",
            f"grep -rl --include='*.py' foo . | xargs {EDIT}",
            f"grep -rlI foo . | xargs {EDIT}",
            f"grep -rl 'import foo' . | xargs {EDIT}",
            f"grep -rl foo . | grep -v '\\.git/' | xargs {EDIT}",
            f"for w in a b c d e; do grep -rl $w . | grep -v .git | grep -v x | xargs {EDIT}; done",
            f"rg -l foo | xargs {EDIT}",
            f'grep -rl "$word" . | xargs {EDIT}',
        ]
        self.assert_rules(dict.fromkeys(commands, ""))

    def test_what_is_saved_is_what_the_real_program_finds(self):
        searches = [
            "find src notes -type f -size -2 -size +0",
            "find src -iname '*.pyc' -size +2k",
            "find notes src -type f -empty -o -name '*.py' -perm -600",
            "find src -mindepth 2 -type f",
            r"find src -name deep -prune -o -type f ! \( -name '*.txt' -o -name '*.py' \) -print",
            "find . -regextype posix-extended -regex './(src|notes)/[a-e]{1,5}[.].*'",
            "grep -rl '^foo$' src notes",
            "grep -rliw 'fo\\+' src notes",
            "grep -rlE 'import|^x{2,}' src",
            "grep -rLF foo src --exclude=*.PYC",
            "grep -rlv foo src",
        ]
        for search in searches:
            found = succeed("bash", "-c", search, cwd=self.project).splitlines()
            [answer] = self.batch([f"{search} | xargs rm"])
            self.assertTrue(found, search)
            self.assertEqual(
                sorted(answer["saves"]), sorted(str(self.project / name) for name in found), search
            )

    def test_a_file_that_the_call_changes_first_is_saved(self):
        [answer] = self.batch(["echo new >> src/a.py; grep -rl new src | xargs rm"])
        self.assertEqual(answer["saves"], [str(self.project / "src/a.py")])

    def test_old_files_in_git(self):
        long_ago = time.time() - 40 * 86400
        os.utime(self.project / ".git/HEAD", (long_ago, long_ago))
        self.assert_rules(
            {"find . -type f -mtime +30 -delete": HISTORY, "find . -type f -mtime +50 -delete": ""}
        )

    def test_a_nested_repository_and_a_protected_file(self):
        write(self.project / ".claude/settings.json", "{}")
        self.prepare({"libs/x/a": "a"}, f"cd libs/x && {COMMIT} && git gc -q")
        self.assert_rules({"find libs -name '*.pack' -delete": HISTORY})
        [answer] = self.batch(["find . -name '*.json' -delete"])
        self.assertEqual(answer["decision"], "deny")
        self.assert_rules({"find src -name '*.json' -delete": ""})

    def test_link_loops_fifos_and_slow_patterns(self):
        self.prepare({"src/long": "a" * 5000}, "ln -s .. src/up; ln -s self src/self; mkfifo src/p")
        commands = [
            "find -L src -name '*.pyc' -delete",
            f"grep -Rl 'import foo' src | xargs {EDIT}",
            f"grep -rlE '(a*)*(a|aa)+b' src | xargs {EDIT}",
        ]
        self.assert_rules(dict.fromkeys(commands, ""))


class TestEnvironment(ProjectTest):
    def test_it_needs_a_file_of_its_own(self):
        commands = [
            "php artisan migrate:fresh --seed --env=testing",
            "php artisan db:wipe --env testing",
            "APP_ENV=testing php artisan migrate:fresh",
        ]
        self.prepare({"artisan": "<?php\n", ".env": "DB_DATABASE=shop\n"})
        self.assert_rules(dict.fromkeys(commands, "databases.reset"))
        self.assert_rules({f"DB_DATABASE=:memory: {commands[0]}": ""})
        write(self.project / ".env.testing", "DB_DATABASE=shop_test\n")
        self.assert_rules(dict.fromkeys(commands, ""))
