"""Verdicts that depend on git's state, where nothing is saved."""

import os
import time

from support import write
from support.project import COMMIT, ProjectTest

FILES = {"a.txt": "one\n", "src/b.txt": "two\n", ".gitignore": "*.local\n"}
RESET, DISCARD, CLEAN = "git.reset-hard", "git.discard-changes", "git.clean"
SIDE = (
    "git switch -qc side && echo s > s.txt && git add . && git commit -qm s && git switch -q main"
)


class Discards(ProjectTest):
    def test_a_clean_tree_loses_nothing(self):
        self.prepare(FILES)
        commands = [
            "git reset --hard",
            "git fetch && git reset --hard origin/main",
            "git -C src reset --hard HEAD",
            "git checkout .",
            "git checkout -f",
            'git reset --hard "$rev"',
            "git worktree remove --force ../never-made",
            "git switch --discard-changes main",
            "git checkout HEAD -- a.txt",
            "git restore src",
            "git clean -fdx",
            "git stash clear",
            "bash -c 'git reset --hard'",
        ]
        self.assert_rules(dict.fromkeys(commands, ""))

    def test_only_the_edited_file_is_refused(self):
        self.prepare(FILES, f"{COMMIT}; echo more >> src/b.txt")
        self.assert_rules(
            {
                "git reset --hard": RESET,
                "git checkout .": DISCARD,
                "git checkout -f main": DISCARD,
                "git restore src": DISCARD,
                "cd src && git restore b.txt": DISCARD,
                "git restore '*.txt'": DISCARD,
                "git checkout -p": DISCARD,
                'git restore "$f"': DISCARD,
                "git restore a.txt": "",
                'git rm -r -- "$f"': "",
                'git rm -rf -- "$f"': "shell.opaque",
                'git rm -r "$f"': "",
                "git rm -r -- $f": "",
                "git rm $f": "shell.opaque",
                'git rm "$option" a.txt': "shell.opaque",
                "git checkout -- a.txt": "",
                "git clean -fd": "",
            }
        )

    def test_an_edit_that_keeps_the_size_and_the_time(self):
        self.prepare(FILES)
        before = (self.project / "a.txt").stat()
        write(self.project / "a.txt", "won\n")
        os.utime(self.project / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assert_rules({"git reset --hard": RESET})

    def test_a_touched_or_missing_file_is_no_edit(self):
        self.prepare(FILES, f"{COMMIT}; touch -d 2001-01-01 a.txt; rm src/b.txt")
        self.assert_rules({"git reset --hard": "", "git checkout -- src/b.txt a.txt": ""})

    def test_edits_that_status_hides_or_the_index_holds(self):
        for edit in (
            "git update-index --assume-unchanged a.txt; echo x >> a.txt",
            "echo x >> a.txt; git add a.txt",
            "echo x > new.txt; git add new.txt",
            "chmod +x a.txt",
            "rm a.txt; mkdir a.txt; echo x > a.txt/inner",
            "git rm -q --cached a.txt; echo x >> a.txt",
        ):
            with self.subTest(edit):
                self.setUp()
                self.prepare(FILES, f"{COMMIT}; {edit}")
                self.assert_rules({"git reset --hard": RESET})

    def test_an_untracked_file_that_the_revision_has(self):
        self.prepare(FILES, f"{COMMIT}; {SIDE}; echo mine > s.txt")
        self.assert_rules(
            {
                "git reset --hard": "",
                "git reset --hard side": RESET,
                'git reset --hard "$rev"': RESET,
                "git checkout side -- s.txt": DISCARD,
                "git checkout side .": DISCARD,
                "git restore --source side .": DISCARD,
                "git checkout -f side": DISCARD,
                "git fetch && git reset --hard origin/main": RESET,
            }
        )

    def test_unknown_names_after_the_calls_own_commits(self):
        command = "git commit -qm x; git checkout main -- $(cat list)"
        self.prepare(FILES)
        self.assert_rules({command: ""}, self.hook)
        write(self.project / "a.txt", "edited")
        self.assert_rules({command: DISCARD}, self.hook)

    def test_clean_counts_what_it_would_remove(self):
        self.prepare(FILES, f"{COMMIT}; echo x > src/key.local")
        self.assert_rules({"git clean -fd": "", "git clean -fdx": CLEAN, "git clean -fX": CLEAN})
        write(self.project / "src/new.txt", "x")
        self.assert_rules({"git clean -f": CLEAN, "git clean -f docs": ""})

    def test_the_answer_is_not_used_where_it_may_not_hold(self):
        other = "git init -q ../other; git -C ../other commit -q --allow-empty -m o"
        self.prepare(FILES, f"{COMMIT}; {other}")
        commands = [
            "git stash pop && git reset --hard",
            "git add -A && git reset --hard",
            "mv notes a.txt; git reset --hard",
            "git -C ../other reset --hard",
            "git --git-dir=../other/.git reset --hard",
            "GIT_INDEX_FILE=x git reset --hard",
            "git submodule foreach git reset --hard",
            "git config alias.wipe 'reset --hard'",
            "sleep 3600 && git reset --hard &",
            "ssh host git reset --hard",
        ]
        self.assert_rules(dict.fromkeys(commands, RESET))


class Branches(ProjectTest):
    def test_a_branch_whose_commits_live_on(self):
        self.prepare(FILES, f"{COMMIT}; git branch merged; {SIDE}; git branch twin side")
        self.assert_rules(
            {
                "git branch -D merged": "",
                "git branch -D absent": "",
                "git branch -D side": "",
                "git branch -D side twin": "git.branch-delete",
                "git branch -D side; git branch -D twin": "git.branch-delete",
                "git branch -m side x && git branch -D x twin": "git.branch-delete",
                'git branch -D "$b"': "git.branch-delete",
            }
        )

    def test_a_repository_in_scratch(self):
        own, linked = self.home.parent / "own", self.home.parent / "linked"
        self.prepare(FILES, f"{COMMIT}; {SIDE}; git clone -q . {own}; git worktree add -q {linked}")
        self.assert_rules(
            {
                f"git -C {own} branch -D main": "",
                f"git -C {linked} branch -D side": "git.branch-delete",
            }
        )

    def test_moving_the_default_branch(self):
        self.prepare(FILES, f"{COMMIT}; git branch old; git commit -q --allow-empty -m new; {SIDE}")
        self.assert_rules(
            {
                "git checkout -B main old": "git.move-main",
                "git switch -C main old": "git.move-main",
                "git branch -M old main": "git.move-main",
                "git switch old && git branch -M main": "git.move-main",
                "git fetch origin +main:main": "git.move-main",
                "git fetch -f origin main:main": "git.move-main",
                "git fetch origin '+refs/heads/*:refs/heads/*'": "git.move-main",
                "git checkout -B main side": "",
                "git branch -f main side": "",
                "git branch -M main": "",
                "git checkout -B side old": "",
                "git fetch origin main:main": "",
            }
        )

    def test_a_lease_on_the_default_branch(self):
        remote = "git update-ref refs/remotes/origin/stable HEAD"
        head = "git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/stable"
        self.prepare(FILES, f"{COMMIT}; git branch -M stable; git branch topic; {remote}; {head}")
        refused = "git.overwrite-main"
        self.assert_rules(
            {
                "git push --force-with-lease": refused,
                "git push --force-with-lease origin HEAD": refused,
                "git push --force-with-lease origin topic:stable": refused,
                "git push origin --delete stable": refused,
                "git push --force-with-lease origin topic": "",
                "git switch topic && git push --force-with-lease": "",
                "git push": "",
            }
        )
        self.prepare(setup="git switch -q topic")
        self.assert_rules(
            {
                "git push --force-with-lease": "",
                "git checkout stable && git push --force-with-lease": refused,
            }
        )


class UntrustedRepository(ProjectTest):
    def test_none_of_its_code_runs(self):
        ran = self.home / "ran"
        files = {**FILES, ".gitattributes": "* filter=spy\n"}
        spy = write(self.home / "spy", f"#!/bin/sh\ntouch {ran}\ncat\n", 0o755)
        settings = f"git config filter.spy.clean {spy}; git config core.fsmonitor {spy}"
        self.prepare(files, f"{COMMIT}; {settings}; touch -d 2001-01-01 a.txt")
        commands = ["git reset --hard", "git clean -fdx", "git restore a.txt", "git branch -D x"]
        self.assert_rules(dict.fromkeys(commands, ""))
        self.assertFalse(ran.exists())
        self.prepare(setup="git status </dev/null >/dev/null")
        self.assertTrue(ran.exists())

    def test_a_git_that_hangs_gives_the_verdict_of_the_text(self):
        self.prepare(FILES)
        git = write(self.home / "bin/git", "#!/bin/sh\nexec sleep 60\n", 0o755)
        began = time.monotonic()
        self.assert_rules({"git reset --hard": RESET}, PATH=git.parent)
        self.assertLess(time.monotonic() - began, 30)
