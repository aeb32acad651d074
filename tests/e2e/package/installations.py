"""Each way of installing works once the sources are gone, for a user with only a C compiler."""

import json
import os
import shlex
import shutil
import sys
import unittest
from pathlib import Path

from support import ROOT, batch, environment, run, succeed, temp_folder, write

EMBEDDER = Path(__file__).resolve().parent / "embedder"
PROGRAMS = ("policyc", "policy-guard", "policy-launch")
LINUX = sys.platform == "linux"
WORK = temp_folder(unittest.addModuleCleanup)
PACKAGES = WORK / "packages"
TEAM_RULE = {"id": "team.deploy", "command": "make deploy", "decision": "deny", "reason": "CI."}


def setUpModule():
    clone = WORK / "a clone"
    listing = ["git", "-C", ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in succeed(*listing, env=os.environ).split("\0"):
        if (ROOT / name).is_file():
            write(clone / name, (ROOT / name).read_bytes())
    # Without PG_QUICK, musl-gcc would build clang's guard too.
    for compiler, quick in (("gcc", "OFF"), ("clang", "ON")):
        build = clone / f"build-{compiler}"
        options = [f"-DCMAKE_C_COMPILER={compiler}", f"-DPG_QUICK={quick}", "-DBUILD_TESTING=OFF"]
        succeed("cmake", "-S", clone, "-B", build, *options)
        succeed("cmake", "--build", build, "--parallel", str(os.cpu_count()), timeout=3600)
        succeed("cmake", "--install", build, "--prefix", WORK / compiler)
    succeed("cpack", "-B", PACKAGES, cwd=clone / "build-gcc")
    shutil.rmtree(clone)


def bare_toolchain(folder, compilers):
    """A PATH with these compilers, to which the project's libraries are errors."""
    for header in ("jsmn.h", "xxhash.h", "jansson.h", "sha2.h"):
        write(folder / header, "#error the user has no -dev packages\n")
    for library in ("libjansson", "libmd", "libxxhash"):
        write(folder / f"{library}.a", "the user has no -dev packages\n")
    for compiler in compilers:
        command = shlex.join([shutil.which(compiler), f"-I{folder}", f"-L{folder}"])
        path = shlex.quote(os.environ["PATH"])
        write(folder / compiler, f'#!/bin/sh\nPATH={path} exec {command} "$@"\n', 0o755)
    return folder


class Installation:
    """The checks for what lies under `prefix`."""

    compilers = ("cc",)
    zsh_completions = "site-functions"

    def setUp(self):
        self.home = temp_folder(self.addCleanup)
        path = bare_toolchain(self.home / "toolchain", self.compilers)
        self.env = environment(HOME=self.home, PATH=path, CC=None)

    def use(self, program, *arguments):
        return succeed(self.prefix / "bin" / program, *arguments, env=self.env, cwd=self.home)

    def own_policy(self):
        self.use("policyc", "init", "policy")
        write(self.home / "policy/unattended-policy.json", {"version": 1, "rules": [TEAM_RULE]})
        return self.home / "policy"

    def test_every_program_has_its_manual_and_completions(self):
        share = self.prefix / "share"
        for program in PROGRAMS:
            self.assertRegex(self.use(program, "--version"), rf"^{program} \d+\.\d+\.\d+")
            for path in (
                share / f"man/man1/{program}.1",
                share / f"bash-completion/completions/{program}",
                share / f"zsh/{self.zsh_completions}/_{program}",
                share / f"fish/vendor_completions.d/{program}.fish",
            ):
                self.assertIn(program, path.read_text().replace("\\-", "-"))

    def test_a_policy_of_ones_own_builds_both_programs(self):
        self.use("policyc", "build", self.own_policy(), "-o", "out")
        guard = self.home / "out/policy-guard"
        answers = batch(["make deploy", "make test", "git reset --hard"], guard)
        self.assertEqual([answer["decision"] for answer in answers], ["deny", "allow", "deny"])
        self.assertEqual(answers[0]["rule"], "team.deploy")
        if LINUX:
            self.assertEqual(b"GLIBC" not in guard.read_bytes(), "musl-gcc" in self.compilers)
        for launcher in (self.home / "out/policy-launch", self.prefix / "bin/policy-launch"):
            status = run(launcher, "status", "--json", env=self.env)
            self.assertIs(json.loads(status.stdout)["active"], False)

    def test_install_registers_a_guard_that_refuses(self):
        self.use("policyc", "install", "claude", "pi")
        settings = json.loads((self.home / ".claude/settings.json").read_text())
        hook = settings["hooks"]["PreToolUse"][0]["hooks"][0]
        payload = {
            "hook_event_name": "PreToolUse",
            "cwd": str(self.home),
            "tool_name": "Bash",
            "tool_input": {"command": "git reset --hard"},
        }
        reply = succeed(hook["command"], *hook["args"], stdin=json.dumps(payload), env=self.env)
        self.assertEqual(json.loads(reply)["hookSpecificOutput"]["permissionDecision"], "deny")

    def embed_with_pkg_config(self, *sources):
        env = environment(PKG_CONFIG_PATH=self.prefix / "lib/pkgconfig")
        flags = shlex.split(succeed("pkg-config", "--cflags", "--libs", "policyguard", env=env))
        program = self.home / "embedder"
        succeed("cc", "-std=c11", EMBEDDER / "embedder.c", *sources, *flags, "-o", program)
        return program

    def assert_shipped_policy(self, embedder):
        self.assertEqual(succeed(embedder, "make deploy"), "allow \n")
        self.assertRegex(succeed(embedder, "git reset --hard"), r"^deny git\.")

    def test_embedding_with_pkg_config(self):
        self.assert_shipped_policy(self.embed_with_pkg_config())

    def test_embedding_with_cmake(self):
        succeed("cmake", "-S", EMBEDDER, "-B", self.home, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        succeed("cmake", "--build", self.home)
        self.assert_shipped_policy(self.home / "embedder")

    def test_embedding_a_policy_of_ones_own(self):
        succeed(self.prefix / "bin/policyc", self.own_policy(), "-o", self.home / "generated")
        embedder = self.embed_with_pkg_config(self.home / "generated/policy_tables.c")
        self.assertEqual(succeed(embedder, "make deploy"), "deny team.deploy\n")


class BuiltWithGcc(Installation, unittest.TestCase):
    prefix = WORK / "gcc"


class BuiltWithClang(Installation, unittest.TestCase):
    prefix = WORK / "clang"


class Tarball(Installation, unittest.TestCase):
    prefix = WORK / "unpacked here"

    @classmethod
    def setUpClass(cls):
        (tarball,) = PACKAGES.glob("*.tar.gz")
        cls.prefix.mkdir()
        succeed("tar", "-xf", tarball, "-C", cls.prefix, "--strip-components=1")


@unittest.skipUnless(LINUX, "the .deb is made on Linux")
class DebianPackage(Installation, unittest.TestCase):
    prefix = WORK / "deb/usr"
    compilers = ("cc", "musl-gcc")
    zsh_completions = "vendor-completions"

    @classmethod
    def setUpClass(cls):
        (cls.deb,) = PACKAGES.glob("*.deb")
        succeed("dpkg-deb", "--extract", cls.deb, cls.prefix.parent)

    def test_apt_can_install_it_and_musl_is_recommended(self):
        self.assertIn("Inst policy-guard", succeed("apt-get", "install", "--simulate", self.deb))
        self.assertEqual(succeed("dpkg-deb", "--field", self.deb, "Recommends"), "musl-tools\n")
