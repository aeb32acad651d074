"""Today's launcher carries on from a promotion and a run by a release."""

import functools
import json
import os
import re
import shutil
import unittest
from pathlib import Path

from launcher.account import LEGACY_SOURCE, open_folder, sha256
from launcher.stubbed import StubbedTest, build
from support import HOME, LAUNCH, ROOT, succeed, write

STORED = ROOT / "tests/stored/81de773"
OWN = ("--provider", "own", "--broker", "dev")


@functools.cache
def programs():
    folder = open_folder(unittest.addModuleCleanup) / "policy"
    return build(shutil.copytree(STORED / "policy", folder))


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def state_name(worktree):
    return sha256(str(worktree).encode())[:16]


def match_stamp(program):
    """Makes a recorded program and today's stand-in agree, keeping the form of the stamp."""
    path = Path(program["path"])
    modified = int(re.search(r"\d+\.\d{9}", program["stamp"])[0].replace(".", ""))
    os.utime(path, ns=(modified, modified))
    program["stamp"] = re.sub(r"^\d+", str(path.stat().st_size), program["stamp"])


class LauncherState(StubbedTest):
    def setUp(self):
        """Moves the stored home here. git keeps no modes or times, so those are put back."""
        user = self.user = self.new_user(programs())
        shutil.copytree(STORED / "home", user.home, dirs_exist_ok=True)
        user.project = user.add_worktree(user.add_repository(user.project, {"a": "a\n"}))

        text = (user.data / "promotion.json").read_text()
        self.record = json.loads(text.replace(f"{HOME}/tools", f"{user.root}/tools"))
        match_stamp(self.record["node"])
        match_stamp(self.record["nono"])
        write(user.data / "promotion.json", self.record, 0o600)
        self.store = user.data / "store" / self.record["store"]
        succeed("chmod", "-R", "a=,u=rX", self.store)

        old, new = state_name(f"{HOME}/night"), state_name(user.project)
        for path in list((user.state / "worktrees").iterdir()):
            path.rename(path.with_name(path.name.replace(old, new)))
        self.state = user.state / "worktrees" / new
        note = self.state.with_suffix(".repository")
        write(note, note.read_text().replace(HOME, str(user.home)))

    def promote_from_the_old_store(self):
        self.assert_done(self.user.launch("promote", "--from", self.store))

    def test_status_reads_the_whole_record(self):
        status = self.user.status()
        for name in ("node", "nono"):
            self.assertEqual(
                {key: status[name][key] for key in self.record[name]}, self.record[name]
            )

    def test_the_store_serves_until_the_launcher_has_other_extensions(self):
        stored, before = files_in(self.store), self.user.status()
        self.promote_from_the_old_store()
        after = self.user.status()
        self.assertEqual(after["blockers"], [])
        if files_in(Path(after["store"])) == stored:
            self.assertEqual((before["blockers"], after["store"]), ([], str(self.store)))
        else:
            self.assertEqual(before["blockers"], ["no-managed-install"])
            self.assertIn("another lock or launcher", before["details"][0]["detail"])

    def test_rollback_restores_a_source_that_only_the_record_lists(self):
        self.user.programs = self.user.root / "stock"
        write(self.user.launcher, LAUNCH.read_bytes(), 0o755)
        self.assert_done(self.user.launch("rollback"))
        self.assertEqual(self.user.legacy.read_bytes(), LEGACY_SOURCE)

    def test_the_users_provider_is_used(self):
        self.promote_from_the_old_store()
        self.assertEqual(self.user.profile(*OWN)["network"]["connect_port"], [8080])

    def test_continue_finds_the_session(self):
        self.promote_from_the_old_store()
        done = self.user.launch("run", *OWN, "--continue", stdin="go")
        self.assert_done(done)
        self.assertNotIn("afresh", done.stderr)
        argv = (self.user.project / "nono-argv").read_text().split("\n")
        sessions = Path(argv[argv.index("--session-dir") + 1])
        self.assertEqual(list(files_in(sessions)), ["first.jsonl"])

    def test_the_worktrees_repository_is_remembered(self):
        self.promote_from_the_old_store()
        write(self.user.project / ".git", "gitdir: elsewhere\n")
        self.assert_refused(self.user.launch("run", *OWN, stdin="go"), "no longer leads to")
