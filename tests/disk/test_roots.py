"""Which folders are the agent's own."""

from support.project import COMMIT, ProjectTest

OUTSIDE = "files.write-outside"


class Roots(ProjectTest):
    def test_the_whole_repository_from_a_subfolder(self):
        self.prepare({"api/a": "", "web/b": ""})
        expected = {"echo x > ../web/b": "", "echo x > ../../b": OUTSIDE}
        for ask in (self.batch, self.hook):
            self.assert_rules(expected, ask, cwd=self.project / "api")

    def test_linked_worktrees_of_the_main_checkout(self):
        self.prepare({"a": ""}, f"{COMMIT}; git worktree add -q ../side; mkdir ../other")
        self.assert_rules(
            {
                "echo x > ../side/new": "",
                "cd ../side && git reset --hard": "",
                "rm -rf ../side": "files.delete-worktree",
                "rm -rf ../side/*": "files.delete-worktree",
                "rm -rf ../si*": "files.delete-worktree",
                "rm ../side/.git": "git.delete-history",
                "echo x > ../other/new": OUTSIDE,
            }
        )

    def test_a_run_in_a_linked_worktree_keeps_to_it(self):
        self.prepare({"a": ""}, f"{COMMIT}; git worktree add -q ../side")
        self.assert_rules(
            {"touch new": "", "touch ../project/new": OUTSIDE, "git worktree add ../more": OUTSIDE},
            cwd=self.home / "side",
        )

    def test_a_record_that_nothing_points_back_to(self):
        record = ".git/worktrees/x"
        self.prepare(
            {}, f"{COMMIT}; mkdir -p ../other {record}; echo ~/other/.git > {record}/gitdir"
        )
        self.assert_rules({"touch ../other/new": OUTSIDE})

    def test_a_new_worktree(self):
        self.prepare({}, f"{COMMIT}; mkdir ../taken")
        self.assert_rules(
            {
                "git worktree add ../deps -b deps": "",
                "git worktree add ../deps && cd ../deps && npm test > log": "",
                "git worktree add ../taken": OUTSIDE,
                "git worktree add ~/.hidden": OUTSIDE,
                "git worktree add /opt/deps": OUTSIDE,
            }
        )

    def test_the_cache_may_be_written_but_not_deleted(self):
        self.prepare()
        self.assert_rules(
            {"mkdir -p ~/.cache/tool": "", "rm -rf ~/.cache/tool": "files.delete-outside"}
        )

    def test_a_project_that_holds_home(self):
        self.prepare({".home/.bashrc": ""})
        self.assert_rules(
            {"touch new": "", "touch ~/new": OUTSIDE, "rm .home/a": "files.delete-outside"},
            HOME=self.project / ".home",
        )


class Patterns(ProjectTest):
    def test_what_a_pattern_matches_is_judged(self):
        self.prepare({"links/plain": ""}, f"{COMMIT}; mkdir ../photos; ln -s ../../photos links/p")
        self.assert_rules(
            {
                "rm -rf links/*/": "files.delete-outside",
                "rm -rf links/*": "",
                "sed -i s/a/b/ links/pl*": "",
            }
        )


class Databases(ProjectTest):
    def test_a_script_may_drop_a_table_that_is_saved(self):
        self.prepare({"dev.db": "data", "b.db": "data"})
        python = (
            "python3 -c \"import sqlite3; c = sqlite3.connect('{}'); {}.execute('DROP TABLE t')\""
        )
        node = (
            "node -e \"const D = require('better-sqlite3'); new D('dev.db').exec('DELETE FROM t')\""
        )
        second = python.format("dev.db", "sqlite3.connect('b.db'); c")
        saved = {python.format("dev.db", "c.cursor()"): 1, node: 1, second: 2}
        for answer, count in zip(self.hook(saved), saved.values()):
            self.assertEqual((answer["rule"], len(answer["saves"])), ("", count))
        self.assert_rules({python.format("dev.db", "c"): "databases.drop"})
        refused = [
            python.format("/srv/shop.db", "c"),
            python.format("dev.db", "c.execute('ATTACH ? AS b', path); c"),
            python.format("dev.db", "import psycopg; psycopg.connect('dbname=shop')"),
            python.format("dev.db", "from django.db import connection; connection.cursor()"),
        ]
        self.assert_rules(dict.fromkeys(refused, "databases.drop"), self.hook)

    def test_only_a_database_that_outlives_the_call_counts(self):
        self.prepare({"dev.db": "x"})
        drop = "databases.drop"
        self.assert_rules(
            {
                "sqlite3 :memory: 'DROP TABLE t'": "",
                "sqlite3 /tmp/try.db 'DROP TABLE t'": "",
                "sqlite3 new.db 'DROP TABLE t'": "",
                "sqlite3 dev.db 'DROP TABLE t'": drop,
                "sqlite3 ~/new.db 'DROP TABLE t'": drop,
                "mv dev.db new.db; sqlite3 new.db 'DROP TABLE t'": drop,
                "sqlite3 :memory: \"ATTACH 'dev.db' AS d; DROP TABLE d.t\"": drop,
                "sqlite3 :memory: '.open dev.db' 'DROP TABLE t'": drop,
                "sqlite3 :memory: '.shell psql -c \"DROP TABLE t\"'": drop,
            }
        )
