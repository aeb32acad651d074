"""`policyc saved`, `restore` and `log`, after calls that the hook allowed and that really ran."""

import json
import os
import sqlite3
import sys
from contextlib import closing

from scene import NOTE, SceneTest, snapshot

ODD_NAMES = ["a b", "-rf", "new\nline", "é'\"$x", "\x1b[2J", "*", "n" * 255]


class Files(SceneTest):
    def test_all_comes_back_exactly(self):
        for name in ODD_NAMES:
            self.write(f"d/{name}", name)
        self.write("d/large", os.urandom(700_000), 0o400)
        self.write("d/run", "", 0o751)
        self.sh("cd d; mkdir -m 1770 empty; mkfifo pipe; ln -s nowhere gone; ln -s .. up")
        self.sh("cd d; touch -t 200102030405 run empty; printf x > $'\\xff' || true")
        before, moment = snapshot(self.project), (self.project / "d/run").stat().st_mtime_ns
        self.policyc("restore", self.lose("rm -rf d"))
        self.assertEqual(snapshot(self.project), before)
        for name in ("d/run", "d/empty"):
            self.assertEqual((self.project / name).stat().st_mtime_ns, moment)

    def test_calls_whose_target_is_not_plain_to_see(self):
        for name in ("d/a", "e/a"):
            self.write(name, name)
        self.sh("ln -s d link")
        before = snapshot(self.project)
        for command in ('rm d/"$(ls d)"', "cp -rT d e", "ln -sfn e link", "mv d/a e/a"):
            if sys.platform == "linux" or "-rT" not in command:
                self.policyc("restore", self.lose(command))
                self.assertEqual(snapshot(self.project), before, command)

    def test_read_only_folders(self):
        self.write("d/locked/a")
        self.sh("chmod 555 d/locked")
        before = snapshot(self.project)
        for command in ("echo > d/locked/a", "chmod -R u+w d && rm -r d"):
            self.policyc("restore", self.lose(command))
            self.assertEqual(snapshot(self.project), before)

    def test_a_restore_can_be_undone_and_deletes_nothing(self):
        self.write("d/a", "first")
        entry = self.lose("rm -r d")
        self.write("d/a", "second")
        self.write("d/later", "later")
        undo = NOTE.search(self.policyc("restore", entry))[1]
        self.assertEqual((self.read("d/a"), self.read("d/later")), ("first", "later"))
        self.assertIn("already", self.policyc("restore", entry))
        self.policyc("restore", undo)
        self.assertEqual(self.read("d/a"), "second")

    def test_what_cannot_be_saved_is_not_overwritten(self):
        self.write("d/a", "first")
        self.write("d/b")
        entry = self.lose("rm -r d")
        self.write("d/a", "second", 0o200)
        self.assertIn("nothing was restored", self.policyc("restore", entry, status=1))
        self.assertEqual(os.listdir(self.project / "d"), ["a"])

    def test_no_link_is_followed(self):
        outside = self.home / "outside"
        outside.mkdir()
        self.write("d/e/a")
        inner, whole = self.ask("rm d/e/a")[1], self.lose("rm -r d")
        self.sh("mkdir d; ln -s ~/outside d/e")
        self.assertIn("now a link", self.policyc("restore", inner, status=1))
        self.policyc("restore", whole)
        self.assertEqual(self.read("d/e/a"), "only copy\n")
        self.sh("rm d/e/a; ln -s ~/outside/a d/e/a")
        self.policyc("restore", inner)
        self.assertEqual(os.listdir(outside), [])

    def test_a_folder_in_a_files_place_is_moved_aside(self):
        self.write("a", "file")
        entry = self.lose("rm a && mkdir a a.displaced && echo new > a/b")
        self.assertIn(".displaced", self.policyc("restore", entry))
        self.assertEqual((self.read("a"), self.read("a.displaced2/b")), ("file", "new\n"))

    def test_by_path(self):
        for name in "abc":
            self.write(f"d/{name}", name)
        for command in ("echo 1 > d/a", "echo 2 > d/a", "echo 3 > d/c", "rm d/b"):
            self.lose(command)
        self.policyc("restore", "a", cwd=self.project / "d")
        self.assertEqual(self.read("d/a"), "1\n")
        self.lose("rm d/c")
        self.policyc("restore", "d/")
        self.assertEqual([self.read(f"d/{name}") for name in "abc"], ["1\n", "b", "3\n"])
        entry = self.lose("rm -r d")
        self.policyc("restore", entry, "d/b")
        self.assertEqual(os.listdir(self.project / "d"), ["b"])
        self.assertIn("nothing is saved of", self.policyc("restore", "other", status=1))

    def test_elsewhere_and_dry_run(self):
        self.write("d/a")
        entry = self.lose("rm -r d")
        self.assertIn("would restore d/a", self.policyc("restore", entry, "--dry-run"))
        self.policyc("restore", "--last", "--to", "../copy", "--dry-run")
        self.assertFalse((self.home / "copy").exists())
        self.policyc("restore", "--last", "--to", "../copy")
        self.assertEqual((self.read("../copy/d/a"), snapshot(self.project)), ("only copy\n", {}))

    def test_last_keeps_to_the_project(self):
        self.write("a")
        self.lose("rm a")
        self.sh("git init -q ../other")
        said = self.policyc("restore", "--last", cwd=self.home / "other", status=1)
        self.assertIn("for this project", said)
        self.policyc("restore", "--last", cwd=self.home)
        self.assertEqual(self.read("a"), "only copy\n")

    def test_bad_usage(self):
        for arguments in ([], [""], ["--last", "--to", ""], ["--all"]):
            self.policyc("restore", *arguments, status=64)
        self.assertIn("no entry", self.policyc("restore", "1" * 13, status=1))
        self.assertIn("nothing is saved", self.policyc("restore", "--last", status=1))

    def test_damage_is_named_and_not_written(self):
        self.write("a", "first")
        entry = self.lose("echo second > a")
        next(self.store.glob("contents/*")).write_text("fIrst")
        self.assertIn("damaged", self.policyc("restore", entry, status=1))
        self.assertEqual(snapshot(self.project)["a"][2], b"second\n")
        self.assertEqual(os.listdir(self.project), ["a"])
        manifest = self.store / "entries" / entry / "manifest"
        whole = manifest.read_bytes()
        for text, said in [
            (whole[:-5], "damaged"),
            (whole.replace(b"project/a\0", b"project/../a\0"), "damaged"),
            (whole.replace(b"saved 1", b"saved 2"), "later version"),
        ]:
            manifest.write_bytes(text)
            self.assertIn(said, self.policyc("restore", entry, status=1))

    def test_a_database_comes_back_without_its_later_journal(self):
        path = self.project / "app.db"
        with closing(sqlite3.connect(path)) as database:
            database.executescript(
                "pragma journal_mode=wal; create table t(a); insert into t values (1)"
            )
        entry = self.ask("sqlite3 app.db 'drop table t'")[1]
        with closing(sqlite3.connect(path)) as database:
            database.execute("drop table t")
            journal = (self.project / "app.db-wal").read_bytes()
        self.write("app.db-wal", journal)
        self.assertIn("emptied app.db-wal", self.policyc("restore", entry, "app.db"))
        with closing(sqlite3.connect(path)) as database:
            self.assertEqual(database.execute("select a from t").fetchall(), [(1,)])

    def test_a_database_is_saved_with_its_journal(self):
        with closing(sqlite3.connect(self.project / "app.db")) as database:
            database.executescript(
                "pragma journal_mode=wal; create table t(a); insert into t values (1)"
            )
            entry = self.ask("sqlite3 app.db 'delete from t'")[1]
        self.policyc("restore", entry, "--to", "copy")
        with closing(sqlite3.connect(self.project / "copy/app.db")) as database:
            self.assertEqual(database.execute("select a from t").fetchall(), [(1,)])


class Git(SceneTest):
    PRUNE = "git reflog expire --expire=now --all; git gc -q --prune=now"

    def setUp(self):
        super().setUp()
        self.sh("git init -q; echo base > a; git add a; git commit -qm base")

    def test_staged_and_unstaged(self):
        self.sh("echo staged > a; git add a; echo edited > a")
        entry = self.lose("git checkout HEAD -- a")
        self.sh(self.PRUNE)
        self.policyc("restore", entry, "--to", "../copy")
        self.assertEqual(self.read("../copy/a.staged"), "staged\n")
        self.sh("echo later > a; git add a")
        undo = NOTE.search(self.policyc("restore", entry))[1]
        self.assertEqual(self.sh("git show :a; cat a"), "staged\nedited\n")
        self.policyc("restore", undo)
        self.assertEqual(self.sh("git show :a; cat a"), "later\nlater\n")

    def test_what_only_the_index_or_only_it_and_the_file_hold(self):
        for command in ("git reset -q", "git restore -S a", "git restore -SW a"):
            self.sh("echo staged > a; git add a")
            self.policyc("restore", self.lose(command))
            self.assertEqual(self.sh("git show :a; cat a"), "staged\n" * 2, command)

    def test_an_empty_folder_that_git_cleans(self):
        self.sh("mkdir empty")
        self.policyc("restore", self.lose("git clean -qfd empty"))
        self.assertTrue((self.project / "empty").is_dir())

    def test_staged_before_the_first_commit(self):
        self.sh("git checkout -q --orphan new; echo staged > a; git add a")
        self.policyc("restore", self.lose("git rm -qf a"))
        self.assertEqual(self.sh("git show :a"), "staged\n")

    def test_branches_that_share_commits(self):
        self.sh("git checkout -qb x; echo x > a; git commit -qam shared")
        self.sh("git checkout -qb y; git commit -qm y --allow-empty; git checkout -q x")
        tips = self.sh("git commit -qm x --allow-empty; git rev-parse x y; git checkout -q main")
        entry = self.lose("git branch -D x y")
        self.sh(f"{self.PRUNE}; git branch y")
        self.policyc("restore", entry, "--to", "../copy")
        self.assertIn("refs/heads/x", self.sh("git bundle verify ../copy/*.bundle"))
        self.policyc("restore", entry)
        self.assertEqual(self.sh(f"git fsck; git rev-parse x y-restored-{entry}"), tips)
        self.assertEqual(self.sh("git show y:a"), "base\n")

    def test_stashes(self):
        self.sh("for n in 1 2 3; do echo $n > a; echo $n > u; git stash -qum s$n; done")
        before = self.sh("git stash list")
        entry = self.lose("git stash drop -q; git stash drop -q")
        self.sh("git gc -q --prune=now")
        self.policyc("restore", entry)
        self.assertEqual(self.sh("git stash list"), before)
        self.assertEqual(self.sh("git stash pop -q; cat a u"), "3\n3\n")

    def test_a_worktree_works_again(self):
        self.sh("git worktree add -q w; cd w; echo staged > a; git add a; echo new > b")
        before = self.sh("git -C w status --short")
        self.policyc("restore", self.lose("git worktree remove --force w"))
        self.assertEqual(self.sh("git -C w status --short"), before)

    def test_a_nested_repository(self):
        self.sh("git init -q n; cd n; for n in $(seq 99); do echo $n > $n; done")
        self.sh("cd n; git add .; git commit -qm n")
        before = snapshot(self.project)
        self.policyc("restore", self.lose("rm -rf n"))
        self.assertEqual(snapshot(self.project), before)

    def commit_many(self):
        for number in range(200):
            self.write(f"d/{number}", f"committed {number}\n")
            self.write(f"d/{number}.crlf", f"converted {number}\r\n")
        self.sh("echo '*.crlf text' > .gitattributes; git add . 2>&1; git commit -qm many")

    def test_what_git_has_is_not_copied_and_comes_back(self):
        self.commit_many()
        self.sh("cd d; git update-index --assume-unchanged 1*")
        for number in range(100, 150):
            old = (self.project / f"d/{number}").stat()
            os.utime(self.write(f"d/{number}", f"different {number}\n"), ns=(0, old.st_mtime_ns))
        self.sh("for n in d/5?; do echo staged $n > $n; git add $n; done")
        before, index = snapshot(self.project), (self.project / ".git/index").read_bytes()
        entry = self.lose("rm -rf d")
        self.assertEqual((self.project / ".git/index").read_bytes(), index)
        self.assertLess(sum(copy.startswith(b"committed") for copy in self.contents()), 65)
        self.policyc("restore", entry)
        self.assertEqual(snapshot(self.project), before)

    def test_no_code_of_the_repository_runs(self):
        self.commit_many()
        self.write("../trap", "#!/bin/sh\ntouch ~/ran\ncat\n", 0o755)
        self.sh("echo s > a; git stash -q; git branch x stash; echo staged > a; git add a")
        self.sh("echo '* filter=f' > .gitattributes; touch d/1*")
        self.sh("for k in core.fsmonitor filter.f.clean; do git config $k '~/trap'; done")
        call = "rm -rf d; git checkout HEAD -- a; git stash drop; git branch -D x"
        self.assertIsNotNone(self.ask(call)[1])
        self.assertFalse((self.home / "ran").exists())
        self.sh("git status; test -e ~/ran")


class Reports(SceneTest):
    def test_saved_lists_each_entry(self):
        self.assertIn("Nothing is saved", self.policyc("saved"))
        self.write("d/a", "12345")
        self.write("d/b", "678")
        entry = self.lose("API_KEY=hunter2 rm -r d")
        [listed] = self.entries()
        expected = {"id": entry, "project": str(self.project), "call": "API_KEY=*** rm -r d"}
        expected |= {"paths": [str(self.project / "d")], "size": 8, "files": 2}
        self.assertEqual({key: listed[key] for key in expected}, expected)
        self.assertIn("d (2 files, 8 bytes)", self.policyc("saved"))
        self.assertEqual(self.entries("--since", "2999-01-01"), [])

    def test_names_stay_text(self):
        self.write("\x1b[2J")
        self.lose("rm ./*J")
        for command in (["saved"], ["log"], ["restore", "--last"]):
            self.assertNotIn("\x1b", self.policyc(*command))

    def test_the_log_says_how_to_bring_it_back(self):
        path = self.write("a")
        self.ask(("Edit", {"file_path": str(path), "old_string": "o", "new_string": "O"}))
        entry = self.lose("rm a")
        report = self.policyc("log")
        self.assertEqual(report.count("policyc restore"), 1)
        self.assertIn(f"policyc restore {entry}", report)
        self.assertIn("1 edit", report)
        self.assertEqual(json.loads(self.policyc("log", "--json"))["saved"], self.entries())
