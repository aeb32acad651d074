"""What can be said of a platform's packages without running them."""

import json
import os
import re

import macho
from packages import BINARIES, DEBIAN, PROGRAMS, deb, files_in, npm_package, tarball

from support import ROOT, run, succeed

NOTICES = "share/doc/policy-guard/third-party/"
LIBRARIES = {"libjansson-dev", "libjsmn-dev", "libmd-dev", "libxxhash-dev"}
SLOT_MARK = re.search(r'PG_SLOT_MARK "(.*)"', (ROOT / "runtime/tables/image.h").read_text())[1]


class Contents:
    platform = None
    other_notices = None

    @classmethod
    def setUpClass(cls):
        cls.files = files_in(tarball(cls.platform))
        cls.binaries = {name: cls.files[name][0] for name in BINARIES}

    def assert_same_files(self, other):
        differing = [n for n in other.keys() | self.files if other.get(n) != self.files.get(n)]
        self.assertEqual(differing, [])

    def test_no_program_refers_to_the_sources_or_the_toolchain(self):
        for name, content in self.binaries.items():
            for folder in (ROOT, os.environ["PG_CACHE"]):
                self.assertFalse(os.fsencode(folder) in content, name)

    def test_every_program_has_its_manual_and_completions(self):
        for program in PROGRAMS:
            for name in (
                f"man/man1/{program}.1",
                f"bash-completion/completions/{program}",
                f"zsh/site-functions/_{program}",
                f"fish/vendor_completions.d/{program}.fish",
            ):
                self.assertIn(program, self.files[f"share/{name}"][0].decode().replace("\\-", "-"))

    def test_the_licence_of_everything_linked_goes_along(self):
        notices = {name for name in self.files if name.startswith(NOTICES)}
        self.assertEqual(notices, {NOTICES + name for name in LIBRARIES | self.other_notices})
        for name in notices:
            self.assertRegex(self.files[name][0], rb"Permission is hereby|Redistribution and use")

    def test_the_blank_guard_has_one_slot(self):
        self.assertEqual(self.binaries["lib/policy-guard/blank-guard"].count(SLOT_MARK.encode()), 1)

    def test_the_npm_package_is_the_tarball_with_no_script(self):
        files = files_in(npm_package(self.platform))
        manifest = json.loads(files.pop("package.json")[0])
        self.assertEqual("-".join(manifest["os"] + manifest["cpu"]), self.platform)
        self.assertNotIn("scripts", manifest)
        del files["LICENSE"]
        self.assert_same_files(files)


class LinuxContents(Contents):
    processor = None

    def test_the_guards_alone_are_static_and_without_glibc(self):
        for name, content in self.binaries.items():
            said, is_guard = run("file", "-", stdin=content).stdout.decode(), name.endswith("guard")
            self.assertIn(self.processor, said)
            self.assertEqual("statically linked" in said, is_guard, name)
            self.assertEqual(b"GLIBC" not in content, is_guard, name)

    def test_the_deb_is_the_tarball_and_needs_only_glibc(self):
        package = deb(self.platform)
        fields = ("Architecture", "Pre-Depends", "Depends", "Recommends")
        used = re.findall(rb"GLIBC_2\.(\d+)", b"".join(self.binaries.values()))
        self.assertEqual(
            succeed("dpkg-deb", "--field", package, *fields),
            f"Architecture: {DEBIAN[self.platform]}\nDepends: libc6 (>= 2.{max(map(int, used))})\n",
        )
        files = files_in(package)
        for program in PROGRAMS:
            completion = files.pop(f"share/zsh/vendor-completions/_{program}")
            files[f"share/zsh/site-functions/_{program}"] = completion
        self.assert_same_files(files)


class MacContents(Contents):
    other_notices = frozenset({"zig"})

    def test_programs_need_only_the_system_library_of_macos_13(self):
        for name, content in self.binaries.items():
            program = macho.Program(content)
            self.assertEqual(f"darwin-{program.processor}", self.platform, name)
            self.assertEqual(program.libraries(), ["/usr/lib/libSystem.B.dylib"], name)
            self.assertEqual(program.oldest_macos(), 13, name)

    def test_programs_are_signed_or_need_not_be_and_can_be(self):
        """Where the header has no room for its 16 bytes, codesign overwrites the first code."""
        for name, content in self.binaries.items():
            program = macho.Program(content)
            if program.processor == "arm64":
                self.assertTrue(program.signature_holds(), name)
            self.assertGreaterEqual(program.room_for_commands(), 16, name)

    def test_policyc_signs_what_it_makes(self):
        self.assertTrue(b"/usr/bin/codesign\0" in self.binaries["bin/policyc"])
