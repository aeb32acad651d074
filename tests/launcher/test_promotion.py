"""promote, rollback and status: the store, the quarantine, and their surviving any interruption."""

import itertools
import json
import shutil
from pathlib import Path

from launcher.account import LEGACY_SOURCE, sha256
from launcher.stubbed import NODE, NONO, TRACED, StubbedTest
from support import POLICYC, environment, succeed, write


class Store(StubbedTest):
    def test_nothing_runs_before_promotion(self):
        self.assertEqual(self.user.status()["blockers"], ["no-managed-install"])
        self.assert_refused(
            self.user.launch("run", "--provider", "lmstudio", stdin="go"), "promote"
        )

    def test_the_store_is_read_only_and_named_by_content(self):
        self.assert_done(self.promote())
        status = self.user.status()
        self.assertEqual((status["active"], status["blockers"]), (True, []))
        store = Path(status["store"])
        self.assertEqual(
            [path for path in [store, *store.rglob("*")] if path.stat().st_mode & 0o222], []
        )
        self.user = self.new_user()
        self.assert_done(self.promote())
        self.assertEqual(Path(self.user.status()["store"]).name, store.name)

    def test_files_that_the_lock_does_not_pin_are_refused(self):
        for name in ("pi/lib/part.js", "pi/lib/added.js"):
            with self.subTest(name):
                self.user = self.new_user()
                write(self.user.root / "pi/node_modules" / name, "// other\n")
                self.assert_refused(self.promote(), "the lock pins")
                self.assertEqual(list((self.user.data / "store").iterdir()), [])

    def test_every_run_verifies_the_store_and_promote_mends_it(self):
        self.assert_done(self.promote())
        store = Path(self.user.status()["store"])
        for name in (
            "node_modules/pi/cli.js",
            "node_modules/added/index.js",
            "extensions/launch/managed.mjs",
            "extensions/added.mjs",
            "package.json",
        ):
            with self.subTest(name):
                succeed("chmod", "-R", "u+w", store)
                write(store / name, "// other\n")
                self.assert_refused(
                    self.user.launch("run", "--provider", "lmstudio", stdin="go"), "store-damaged"
                )
                self.assert_done(self.promote())

    def test_npm_gets_the_lockfile_and_runs_no_scripts(self):
        npm = '#!/bin/sh\necho "$@" >~/npm; cp package-lock.json ~; cp -r ~/../pi/* .\n'
        self.replace_tool("npm", npm, "")
        self.assert_done(self.user.launch("promote"))
        self.assertRegex((self.user.home / "npm").read_text(), "^ci .*--ignore-scripts")
        lockfile = (self.user.home / "package-lock.json").read_text()
        self.assertIn("node_modules/jiti", json.loads(lockfile)["packages"])
        self.assertNotIn("://", lockfile)
        self.assertEqual(len(list((self.user.data / "store").iterdir())), 1)

    def test_the_recorded_programs_are_used_until_they_change(self):
        self.assert_done(self.promote())
        self.user.search_path = ["/usr/bin", "/bin"]
        self.assertTrue(self.user.status()["active"])
        self.replace_tool("nono", NONO, "0.81.0")
        self.assert_refused(
            self.user.launch("run", "--provider", "lmstudio", stdin="go"), "nono-changed", "promote"
        )

    def test_all_that_is_missing_is_named_at_once_with_its_command(self):
        self.user.namespaces = False
        words = (self.user.launcher, "promote", "--provider=openai")
        done = self.user.run("env", "PATH=/absent", *words)
        cures = ("cargo install nono-cli", "nodejs=22", "npm is not", "OPENAI_API_KEY", "sysctl")
        self.assert_refused(done, *cures)

    def test_a_key_is_saved_from_its_variable_and_never_replaced(self):
        for key in ("dummy-1", "dummy-2"):
            words = ("promote", "--from", self.user.root / "pi", "--provider", "openai")
            self.assert_done(self.user.launch(*words, env={"OPENAI_API_KEY": key}))
        saved = self.user.home / ".config/policy-launch/keys/openai"
        self.assertEqual((saved.read_text(), saved.stat().st_mode & 0o777), ("dummy-1", 0o600))

    def test_an_old_node_is_refused(self):
        self.replace_tool("node", NODE, "22.18.0")
        self.assert_refused(self.promote(), "22.19")

    def test_an_untested_nono_is_refused(self):
        self.replace_tool("nono", NONO, "0.99.0")
        self.assert_refused(self.promote(), "0.99.0", "--untested-nono")
        self.assertFalse(self.user.status()["active"])

    def test_a_later_record_is_left_alone(self):
        record = write(self.user.data / "promotion.json", {"version": 2})
        self.assert_refused(self.promote(), "later")
        self.assertEqual(json.loads(record.read_text()), {"version": 2})


class Quarantine(StubbedTest):
    def setUp(self):
        super().setUp()
        write(self.user.legacy, LEGACY_SOURCE, 0o640)

    def copies(self):
        return [
            path
            for path in (self.user.home / ".pi").rglob("*.ts")
            if path.read_bytes() == LEGACY_SOURCE
        ]

    def test_promotion_quarantines_and_rollback_restores(self):
        self.assertEqual(
            self.user.status()["blockers"], ["no-managed-install", "unmanaged-source-active"]
        )
        for _ in range(2):
            self.assert_done(self.promote())
            self.assertEqual(list(self.user.legacy.parent.iterdir()), [])
            self.assertTrue(self.user.status()["active"])
        for _ in range(2):
            self.assert_done(self.user.launch("rollback"))
            self.assertEqual(self.copies(), [self.user.legacy])
            self.assertEqual(self.user.legacy.stat().st_mode & 0o777, 0o640)
            self.assertFalse(self.user.status()["active"])

    def test_a_changed_or_unlisted_source_stops_everything(self):
        for name in ("other.js", "lmstudio.ts"):
            with self.subTest(name):
                source = write(self.user.legacy.with_name(name), f"pi.registerProvider({name!r})\n")
                self.assert_refused(self.promote(), source, sha256(source.read_bytes()))
                self.assertTrue(self.user.legacy.exists())
                self.assertFalse(self.user.data.exists())

    def test_an_extension_that_provides_no_model_stops_nothing(self):
        others = [
            write(self.user.legacy.parent / name, "// a\n") for name in ("a.ts", "b/index.js")
        ]
        self.assert_done(self.promote())
        write(others[1], "pi.registerProvider()\n")
        self.assertEqual(self.user.status()["blockers"], ["unmanaged-source-unlisted"])
        self.assertTrue(others[0].exists())

    def test_the_guards_own_loader_is_no_unmanaged_source(self):
        policy = self.user.programs.parent
        succeed(POLICYC, "install", "pi", "--policy", policy, env=environment(HOME=self.user.home))
        self.assertEqual(len(list(self.user.legacy.parent.iterdir())), 2)
        self.assert_done(self.promote())

    def test_a_source_that_comes_back_ends_being_active(self):
        self.assert_done(self.promote())
        write(self.user.legacy, LEGACY_SOURCE)
        self.assertEqual(self.user.status()["blockers"], ["unmanaged-source-active"])
        self.assert_refused(
            self.user.launch("run", "--provider", "lmstudio", stdin="go"), self.user.legacy
        )

    def test_rollback_overwrites_nothing(self):
        self.assert_done(self.promote())
        write(self.user.legacy, "// newer\n")
        self.assert_refused(self.user.launch("rollback"), "was not put back")
        self.assertEqual(self.user.legacy.read_text(), "// newer\n")
        self.user.legacy.unlink()
        self.assert_done(self.user.launch("rollback"))
        self.assertEqual(self.copies(), [self.user.legacy])

    def test_a_linked_source_comes_back_as_the_link(self):
        self.user.legacy.rename(self.user.home / "dotfile.ts")
        self.user.legacy.symlink_to("../../../dotfile.ts")
        self.assert_done(self.promote())
        self.assert_done(self.user.launch("rollback"))
        self.assertEqual(str(self.user.legacy.readlink()), "../../../dotfile.ts")

    def test_rollback_needs_no_record(self):
        self.assert_done(self.promote())
        write(self.user.data / "promotion.json", "{")
        self.assert_done(self.user.launch("rollback"))
        self.assertEqual(self.copies(), [self.user.legacy])

    def interrupt_each_step(self, words, fault, calls, prepare):
        """Has strace make the Nth call of each kind go wrong, for every N that is reached."""
        interrupted = 0
        for call in calls:
            for nth in itertools.count(1):
                prepare()
                injection = f"inject={call}:{fault}:when={nth}"
                done = self.user.run(
                    "strace",
                    "-o",
                    self.user.root / "trace",
                    "-e",
                    injection,
                    self.user.launcher,
                    *words,
                    env=TRACED,
                )
                if (
                    done.returncode >= 0
                    and "INJECTED" not in (self.user.root / "trace").read_text()
                ):
                    break
                interrupted += 1
                with self.subTest(injection):
                    self.assertEqual(len(self.copies()), 1, "the source was lost")
                    self.assertNotEqual(self.user.legacy.exists(), self.user.status()["active"])
                    self.assert_done(self.user.launch(*words))
                    self.assertEqual(self.user.legacy.exists(), words[0] == "rollback")
                    self.assertEqual(list(self.user.data.rglob("*draft*")), [])
        return interrupted

    def start_afresh(self):
        self.user.run("sh", "-c", 'chmod -R u+w "$0"; rm -rf "$0"', self.user.data)
        shutil.rmtree(self.user.home / ".pi")
        write(self.user.legacy, LEGACY_SOURCE)

    def test_promote_survives_a_kill_or_a_full_disk_at_every_step(self):
        words = ["promote", "--from", self.user.root / "pi"]
        calls = ["/^mkdir", "write", "/^rename"]
        self.assertGreater(
            self.interrupt_each_step(words, "signal=KILL", [*calls, "fsync"], self.start_afresh), 30
        )
        self.assertGreater(
            self.interrupt_each_step(words, "error=ENOSPC", calls, self.start_afresh), 15
        )

    def test_rollback_survives_them_too(self):
        calls = ["/^rename", "fsync", "/^unlink", "?rmdir"]
        for fault in ("signal=KILL", "error=ENOSPC"):
            self.assertGreater(
                self.interrupt_each_step(["rollback"], fault, calls, self.promote), 3
            )
