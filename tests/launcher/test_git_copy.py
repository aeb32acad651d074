"""The agent's copy of the repository and the gate behind it, with the real git and namespaces."""

import os

from launcher.stubbed import NONO_FILES, StubbedTest
from support import write

DEV = ("--provider", "lmstudio", "--broker", "dev")
COMMIT = "commit() { echo $1 >$1; git add $1; git commit -qm $1; }\n"


class Linked(StubbedTest):
    branch = "night"

    def setUp(self):
        super().setUp()
        self.assert_done(self.promote())
        files = {"a": "a\n", ".gitignore": NONO_FILES}
        self.main = self.user.add_repository(self.user.project, files)
        self.git = self.user.git
        self.git("commit", "-qm", "Second", "--allow-empty")
        self.git("branch", "other", "HEAD~")
        self.git("tag", "v1")
        if self.branch != "main":
            self.user.project = self.user.add_worktree(self.main)
        self.before = self.refs()

    def refs(self):
        listed = self.git("for-each-ref", "--format=%(refname) %(objectname)")
        return dict(line.split() for line in listed.splitlines())

    def run_script(self, script, *words):
        write(self.user.project / "agent", f"set -e\n{COMMIT}{script}")
        done = self.user.launch("run", *DEV, *words, stdin="go")
        self.assert_done(done)
        self.git("fsck")
        return done

    def subjects(self, name="HEAD"):
        return self.git("log", "--format=%s", name).split()

    def assert_users_refs_kept(self):
        self.assertLessEqual(self.before.items(), self.refs().items())

    def test_commits_staged_files_branches_tags_and_stashes_come_back(self):
        done = self.run_script("""
            commit One; git tag v2; git switch -qc topic; commit Two
            for n in 1 2; do echo $n >a; git stash -q; done
            echo staged >b; git add b; echo edited >a""")
        self.assertNotIn("held back", done.stderr)
        self.assertEqual(self.subjects(self.branch), ["One", "Second", "Begin"])
        self.assertEqual(self.subjects(), ["Two", *self.subjects("v2")])
        self.assertEqual(self.git("status", "-sb"), "## topic\n M a\nA  b")
        self.assertEqual([self.git("show", f"stash@{{{n}}}:a") for n in (0, 1)], ["2", "1"])
        self.assertEqual(self.git("log", "-1", "--format=%an"), 'Dev "D" $USER')

    def test_no_ref_of_the_users_is_rewritten_deleted_or_shadowed(self):
        done = self.run_script("""
            git reset -q --hard HEAD~; commit Rewritten
            git branch -f other; git tag -d v1; git tag other
            git replace HEAD~ HEAD; git update-ref refs/remotes/origin/main HEAD""")
        self.assert_users_refs_kept()
        for ref in (f"heads/{self.branch}", "heads/other", "tags/v1", "tags/other", "replace/"):
            self.assertRegex(done.stderr, f"held back \\w+ refs/{ref}")
        for ref in self.refs().keys() - self.before.keys():
            self.assertRegex(ref, "^refs/(heads/)?policy-launch/")
        self.assertEqual((self.subjects(), self.git("status", "-s")), (["Rewritten", "Begin"], ""))

    def test_the_worktree_follows_a_switch_to_a_free_branch(self):
        self.run_script("git switch -q other")
        self.assertEqual((self.git("status", "-sb"), self.refs()), ("## other", self.before))

    def test_a_detached_head_stays_detached_and_a_new_one_gets_a_branch(self):
        self.run_script("git switch -q --detach; commit One")
        self.assertRegex(self.git("branch", "--show-current"), "^policy-launch/")
        self.git("switch", "-q", "--detach")
        self.run_script("commit Two")
        self.assertEqual(self.subjects()[:2], ["Two", "One"])
        self.assertEqual(self.git("branch", "--show-current"), "")

    def test_destroying_the_git_directory_harms_nothing_of_the_users(self):
        done = self.run_script("""
            folder=$(git rev-parse --git-dir)
            rm -rf "$(cat "$folder/objects/info/alternates")" "$folder" .git || true""")
        self.assertIn("destroying the git directory", done.stderr)
        self.assertEqual((self.refs(), self.subjects()), (self.before, ["Second", "Begin"]))

    def test_nothing_that_the_agent_wrote_runs_outside(self):
        spy = write(self.user.project / "spy", f"#!/bin/sh\ntouch {self.user.home}/ran\n", 0o755)
        write(self.user.project / "hooks/reference-transaction", spy.read_text(), 0o755)
        settings = {"core.hooksPath": spy.with_name("hooks"), "filter.spy.clean": spy}
        for key, value in {**settings, "core.fsmonitor": spy}.items():
            self.git("config", key, value)
        write(
            self.user.project / "agent",
            f"""{COMMIT}echo '* filter=spy' >.gitattributes; commit One
            git config core.fsmonitor {spy}
            mkfifo "$(git rev-parse --git-dir)/refs/heads/pipe" """,
        )
        self.assert_done(self.user.launch("run", *DEV, stdin="go"))
        self.assertFalse((self.user.home / "ran").exists())
        self.assertEqual(self.subjects()[0], "One")

    def test_secrets_look_empty_and_stay_out_of_commits(self):
        files = {".env": "COMMITTED\n", ".env.test": "fixture\n", ".env.dev": "committed\n"}
        for name, text in files.items():
            write(self.user.project / name, text)
        self.git("add", *files)
        self.git("commit", "-qm", "Env")
        for name in ("api/.env.local", "named.env", ".env.dev"):
            write(self.user.project / name, f"{name}\n")
        done = self.run_script(
            """cat .env .env.dev .env.test api/.env.local named.env; rm .env || true
            echo b >b; git add -A; git commit -qm All""",
            "--env-file=named.env",
        )
        self.assertEqual(done.stdout, "fixture\nnamed.env\n")
        self.assertEqual(self.git("show", "--format=", "--name-only"), "b\nnamed.env")
        self.assertEqual(self.git("status", "-s"), "M .env.dev\n?? api/")
        self.assertEqual(self.git("ls-files", "-t", ".env"), "H .env")

    def test_a_merge_that_the_user_began_can_be_finished(self):
        for branch, text in (("other", "theirs\n"), (self.branch, "ours\n")):
            self.git("switch", "-q", branch)
            write(self.user.project / "a", text)
            self.git("commit", "-qam", branch)
        self.user.run("git", "merge", "other")
        self.run_script("true")
        self.assertEqual(self.git("status", "-s"), "UU a")
        self.run_script("echo both >a; git commit -qam Merged")
        self.assertEqual(self.git("rev-parse", "HEAD^2"), self.git("rev-parse", "other"))
        self.assertNotIn("merg", self.git("status"))

    def test_a_nested_repository_and_a_submodule_can_be_read_and_not_harmed(self):
        nested = self.user.add_repository(self.user.project / "nested", {"n": "n\n"})
        self.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", nested, "module")
        done = self.run_script("""
            git -C module log --format=%s; git status -s module
            rm -rf nested/.git module/.git 2>/dev/null || true""")
        self.assertEqual(done.stdout, "Begin\nA  module\n")
        for folder in (nested, self.user.project / "module"):
            self.assertEqual(self.git("log", "--format=%s", cwd=folder), "Begin")


class Plain(Linked):
    branch = "main"

    def test_a_first_commit_and_a_token_in_a_remote(self):
        self.user.project = self.user.home / "new"
        write(self.user.project / ".gitignore", NONO_FILES)
        self.git("init", "-q")
        self.git("remote", "add", "origin", "https://user:dummy-token@example.invalid/a")
        self.assertNotIn("dummy-token", self.run_script("cat .git/config; commit One").stdout)
        self.assertEqual(self.subjects(), ["One"])

    def test_a_git_directory_that_leads_elsewhere_is_refused(self):
        other = self.user.add_repository(self.user.home / "private", {"b": "b\n"})
        os.rename(self.main / ".git/objects", self.main / "objects")
        (self.main / ".git/objects").symlink_to(other / ".git/objects")
        self.assert_refused(self.user.launch("run", *DEV, stdin="go"), "not a plain git directory")
