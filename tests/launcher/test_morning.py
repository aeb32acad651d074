"""report and undo, after a script in the agent's place."""

import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

from launcher.account import contents_of
from launcher.stubbed import NONO_FILES, StubbedTest, wait_for
from support import POLICYC, write

DEV = ("--provider", "lmstudio", "--broker", "dev")

HAVOC = """
echo new >kept.c; git commit -qam First
rm -r notes link empty; mkdir notes.txt.d link; echo x >link/inner
rm swapped; ln -s /etc swapped; rm -r folder; echo file >folder
chmod 755 mode; echo changed >local.db; echo changed >node_modules/a/index.js
mkdir -p locked/deep; echo work >locked/deep/file; chmod 0 locked/deep/file locked/deep locked
touch same "$(printf 'odd\\n\\377')"; git add notes.txt.d kept.c; git rm -q --cached mode
"""


class Morning(StubbedTest):
    def setUp(self):
        super().setUp()
        self.assert_done(self.promote())
        names = ("kept.c", "mode", "same", "swapped", "folder/a")
        files = {".gitignore": f"{NONO_FILES}*.db\nnode_modules\n", **dict.fromkeys(names, "old\n")}
        project = self.user.add_repository(self.user.project, files)
        for name in ("notes/draft", "local.db", "node_modules/a/index.js", "staged"):
            write(project / name, f"unsaved {name}\r\n")
        self.user.git("add", "staged")
        write(project / "staged", "edited again\n")
        (project / "link").symlink_to("kept.c")
        (project / "empty").mkdir()

    def state(self):
        asked = (["status", "-sb"], ["rev-parse", "HEAD"], ["ls-files", "-s"])
        return contents_of(self.user.project), [self.user.git(*words) for words in asked]

    def report(self, *words):
        return json.loads(self.user.succeed(self.user.launcher, "report", "--json", *words))

    def run_script(self, script):
        """Returns the state before it."""
        write(self.user.project / "agent", script)
        before = self.state()
        self.assert_done(self.user.launch("run", *DEV, stdin="go"))
        return before

    def undo(self, *words):
        done = self.user.launch("undo", *words)
        self.assert_done(done)
        return done.stderr

    def test_undo_restores_every_byte_and_keeps_the_work(self):
        before = self.run_script(HAVOC)
        report = self.report()
        self.assertEqual([commit["subject"] for commit in report["commits"]], ["First"])
        self.assertEqual(report["files"]["deleted"], ["empty/", "notes/"])
        self.assertEqual(
            report["files"]["changed"],
            ["folder", "kept.c", "link/", "local.db", "mode", "node_modules/a/index.js", "swapped"],
        )
        self.assertRegex(self.user.succeed(self.user.launcher, "report"), r"(?s)finished.*First")

        said = self.undo()
        self.assertEqual(self.state(), before)
        self.assertIn("undone already", self.undo())
        branch = re.search(r"on the branch (\S+)", said)[1]
        self.assertEqual(self.user.git("log", "-1", "--format=%s", branch), "First")
        policyc, work = shutil.copy(POLICYC, self.user.root), self.user.home / "work"
        self.user.succeed(policyc, "restore", re.search(r"restore (\w+)", said)[1], "--to", work)
        self.assertEqual((work / "locked/deep/file").read_text(), "work\n")

    def test_a_live_run_is_reported_and_one_that_was_killed_whole_is_undone(self):
        script = f"{HAVOC}setsid sh -c 'while echo >>stray; do sleep 0.1; done' & wait"
        write(self.user.project / "agent", script)
        before = self.state()
        with write(self.user.root / "prompt", "go").open() as prompt:
            process = self.user.start(
                self.user.launcher, "run", *DEV, stdin=prompt, stderr=subprocess.DEVNULL
            )
        self.addCleanup(process.kill)
        wait_for((self.user.project / "stray").exists)
        live = self.report()
        self.assertEqual((live["outcome"], live["commits"][0]["subject"]), ("running", "First"))

        keeper = int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())
        os.kill(keeper, signal.SIGKILL)
        process.wait()
        self.assertIn("on the branch", self.undo())
        self.assertEqual(self.report()["outcome"], "killed")
        self.assertEqual(self.state(), before)
        self.assertEqual(list(self.user.state.glob("worktrees/*/run-*")), [])

    def test_an_earlier_run_can_be_undone_from_another_branch(self):
        before = self.run_script("git switch -qc topic; git commit -qm One")
        first = self.report()["id"]
        self.run_script("git commit -qam Two")
        self.undo("--run", first)
        self.assertEqual(self.state(), before)
        self.assertEqual(self.user.git("log", "--format=%s", "topic"), "Two\nOne\nBegin")

    def test_a_folder_that_cannot_be_read_is_left_alone(self):
        closed = write(self.user.project / "folder/closed/data", "data").parent
        closed.chmod(0)
        self.run_script("rm folder/a")
        self.undo()
        self.assertEqual(closed.stat().st_mode & 0o777, 0)
        closed.chmod(0o700)
        self.assertEqual(
            [path.name for path in sorted(closed.parent.rglob("*"))], ["a", "closed", "data"]
        )

    def test_without_a_run_or_its_copy_nothing_changes(self):
        for words in (["report"], ["undo"]):
            self.assert_refused(self.user.launch(*words), "no run is recorded")
        self.run_script("echo new >kept.c")
        shutil.rmtree(self.user.home / ".local/state/policy-guard/saved")
        after = self.state()
        for words, cause in (([], "has expired"), (["--run", "x"], self.report()["id"])):
            done = self.user.launch("undo", *words)
            self.assertEqual((done.returncode, self.state()), (2, after))
            self.assertIn(cause, done.stderr)
