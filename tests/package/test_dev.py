"""./dev installs only what is missing, with the system's own tool, and through sudo unless root."""

import shutil
import unittest

from support import ROOT, environment, run, temp_folder, write

RECORDER = '#!/bin/sh\necho "${0##*/} $*" >>"$HOME/calls"\n'


class Installing(unittest.TestCase):
    def calls_of_build(self, system, user_id, missing):
        """Runs ./dev build where every tool only records that it was called."""
        home = temp_folder(self.addCleanup)
        tools = home / "bin"
        for recorded in ("sudo", "apt-get", "cmake"):
            write(tools / recorded, RECORDER, 0o755)
        for name, script in {
            "uname": f"echo {system}",
            "id": f"echo {user_id}",
            "dpkg-query": f'case "$*" in *" {missing}") exit 1 ;; *) echo installed ;; esac',
            "brew": f'case "$*" in list*" {missing}") exit 1 ;; list*) exit ;; esac\n{RECORDER}',
        }.items():
            write(tools / name, f"#!/bin/sh\n{script}\n", 0o755)
        for real in ("bash", "dirname", "env", "getconf"):
            (tools / real).symlink_to(shutil.which(real))
        done = run(ROOT / "dev", "build", env=environment(HOME=home, PATH=tools))
        self.assertEqual(done.returncode, 0, done.stderr)
        *installs, configure, build = (home / "calls").read_text().splitlines()
        self.assertRegex(configure, "^cmake -S")
        self.assertRegex(build, "^cmake --build")
        return "\n".join(installs)

    def test_root_calls_apt_itself(self):
        self.assertRegex(
            self.calls_of_build("Linux", 0, "re2c"),
            r"^apt-get update.*\napt-get install( -\S+)* re2c$",
        )

    def test_another_user_goes_through_sudo(self):
        self.assertRegex(
            self.calls_of_build("Linux", 1000, "re2c"),
            r"^sudo apt-get update.*\nsudo .*apt-get install( -\S+)* re2c$",
        )

    def test_macos_uses_homebrew_without_sudo(self):
        self.assertEqual(self.calls_of_build("Darwin", 501, "jansson"), "brew install jansson")

    def test_nothing_is_installed_when_nothing_is_missing(self):
        self.assertEqual(self.calls_of_build("Linux", 1000, "nothing"), "")
