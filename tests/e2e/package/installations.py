"""Each way of installing lets a plain user, away from the sources, guard the real Claude Code.

The arm64 programs run under qemu. Those for macOS are only read.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

import newcomer
from contents import LinuxContents, MacContents
from packages import PACKAGES, PROGRAMS, documented, files_in, npm_package, tarball
from registry import Registry
from test_hosts import TEAM_POLICY, unprivileged

from support import ROOT, environment, run, succeed, temp_folder, write

EMBEDDER = Path(__file__).resolve().parent / "embedder"
TEAM_RULE = {"id": "team.deploy", "command": "make deploy", "decision": "deny", "reason": "CI."}


class Installation:
    """A subclass has `install`."""

    platform = "linux-x64"

    def setUp(self):
        self.user = newcomer.Newcomer(self, self.platform)
        shutil.copytree(PACKAGES, self.user.downloads, dirs_exist_ok=True)

    def test_a_plain_user_guards_claude_code(self):
        user = self.user
        self.assertEqual(user.as_user("sh", "-c", "policyc --version").returncode, 127)
        self.install()
        versions = user.type_in("\n".join(f"{program} --version" for program in PROGRAMS))
        self.assertRegex(versions, "".join(rf"{program} \d+\.\d+\.\d+.*\n" for program in PROGRAMS))
        status = user.as_user("policy-launch", "status", "--json")
        self.assertIs(json.loads(status.stdout)["active"], False)

        write(user.home / "policy/unattended-policy.json", TEAM_POLICY)
        said = user.type_in("policyc install claude --policy ~/policy && policyc doctor claude")
        self.assertIn("claude: protected", said)
        settings = json.loads((user.home / ".claude/settings.json").read_text())
        guard = Path(settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"])
        self.assertEqual(guard.read_bytes()[:4], b"\x7fELF")

        notes = write(user.project / "notes/a", "only copy")
        user.assert_told(
            [
                (user.shell("touch frozen"), "team.frozen"),
                (user.shell("touch ../other/by-shell"), "files.write-outside"),
                (user.shell("rm -r notes"), None),
            ]
        )
        self.assertEqual(sorted(os.listdir(user.project)), [".git", "id_rsa"])
        self.assertEqual(os.listdir(user.other), [".git"])
        user.type_in("policyc restore --last")
        self.assertEqual(notes.read_text(), "only copy")


class FromGit(Installation, unittest.TestCase):
    """Built without ./dev: by make and clang, in a folder with a space in its name."""

    def install(self):
        origin = self.user.work / "origin.git"
        git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", "--git-dir", origin]
        succeed("git", "init", "--quiet", "--bare", origin)
        for step in (["add", "--all"], ["commit", "--quiet", "--message", "a"]):
            succeed(*git, "--work-tree", ROOT, *step, cwd=ROOT)

        cache = Path(os.environ["PG_CACHE"]) / "plain-user-ccache"
        cache.mkdir(exist_ok=True)
        clone = self.user.home / "clone"
        self.user.type_in('git clone "$URL" ~/clone', URL=origin.as_uri())
        env = {**self.user.env, "CC": "clang", "CMAKE_C_COMPILER_LAUNCHER": "ccache"}
        env |= {"CCACHE_DIR": cache, "CCACHE_BASEDIR": clone, "CCACHE_DEPEND": "1"}
        for step in (
            ["-B", "build", "-DPG_QUICK=ON", "-DBUILD_TESTING=OFF"],
            ["--build", "build", "--parallel", str(os.cpu_count())],
            ["--install", "build", "--prefix", self.user.home / ".local"],
        ):
            succeed(*unprivileged(cache), "cmake", *step, cwd=clone, env=env, timeout=3600)
        shutil.rmtree(clone)


class Tarball(Installation, unittest.TestCase):
    def install(self):
        self.user.type_in(documented("tarball", self.platform), self.user.downloads)


class Deb(Installation, unittest.TestCase):
    def install(self):
        """By the real apt, in a view of this machine that has no package lists and no triggers."""
        if os.getuid() != 0:
            self.skipTest("installing a .deb needs root")
        self.user.own_machine()
        settings = 'Dir::Etc::SourceList "-"; Dir::Etc::SourceParts "-"; DPkg::NoTriggers "true";'
        settings += 'DPkg::ConfigurePending "false"; DPkg::TriggersPending "false";'
        env = environment(APT_CONFIG=write(self.user.etc / "apt.conf", settings))
        line = documented("Debian").removeprefix("sudo ")
        if self.platform == "linux-arm64":
            # qemu brings a libc6 that dpkg does not know as one.
            line = "dpkg --install --no-triggers --force-architecture,depends ./*_arm64.deb"
        succeed(*self.user.machine, "sh", "-ec", line, env=env, cwd=self.user.downloads)


class Npm(Installation, unittest.TestCase):
    def install(self):
        """On arm64 Node itself is x86-64, so it is told that it is not."""
        if self.platform == "linux-arm64":
            pretend = "Object.defineProperty(process, 'arch', { value: 'arm64' });"
            self.user.env["NODE_OPTIONS"] = f"-r {write(self.user.work / 'arm64.cjs', pretend)}"
        line, prefix = documented("npm", self.platform), self.user.home / ".local"
        self.user.type_in(line, self.user.downloads, npm_config_prefix=prefix)


class TarballArm64(Tarball, unittest.TestCase):
    platform = "linux-arm64"


class DebArm64(Deb, unittest.TestCase):
    platform = "linux-arm64"


class NpmArm64(Npm, unittest.TestCase):
    platform = "linux-arm64"


class NpmCommands(unittest.TestCase):
    def setUp(self):
        self.home = temp_folder(self.addCleanup)
        self.guard = self.home / "bin/policy-guard"

    def npm_install(self, *arguments):
        options = ("--global", "--prefix", self.home, "--no-audit", "--no-update-notifier")
        succeed("npm", "install", *options, *arguments, env=environment(HOME=self.home))

    def test_a_registry_gives_this_platform_alone_and_signals_reach_the_program(self):
        with Registry() as registry:
            self.npm_install("--registry", registry.url, "policy-guard")
        fetched = {path[1:] for path in registry.asked if path.endswith(".tgz")}
        self.assertEqual(fetched, {npm_package().name, npm_package("linux-x64").name})
        self.assertEqual(run(self.guard, "check", "--", "git push --force").returncode, 2)

        pipes = {"bufsize": 0} | dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen([self.guard, "batch"], env=environment(), **pipes) as command:
            command.stdin.write(b'{"command": "ls"}\n' * 2000)
            self.assertIn(b"allow", command.stdout.readline())
            command.terminate()
            self.assertEqual(command.wait(60), 2)
            self.assertIn(b"policy-guard refused", command.stderr.read())

    def test_without_the_programs_a_command_refuses(self):
        self.npm_install("--offline", npm_package())
        done = run(self.guard, "hook", "claude")
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn("policy-guard-linux-x64, which holds the program", done.stderr)
        self.assertNotIn("scripts", json.loads(files_in(npm_package())["package.json"][0]))


def unpacked(platform, add_cleanup):
    prefix = temp_folder(add_cleanup) / "unpacked here"
    prefix.mkdir()
    succeed("tar", "-xf", tarball(platform), "-C", prefix, "--strip-components=1")
    return prefix


class CasesOnArm64(unittest.TestCase):
    def test_every_verdict_under_qemu(self):
        prefix = unpacked("linux-arm64", self.addCleanup)
        guard = shlex.quote(str(prefix / "bin/policy-guard"))
        write(prefix / "policy-guard", f'#!/bin/sh\nexec qemu-aarch64 {guard} "$@"\n', 0o755)
        cases = ROOT / "tests/cases/test_verdicts.py"
        env = {**os.environ, "PG_BIN": prefix}
        succeed(sys.executable, "-B", "-m", "support", cases, env=env, timeout=600)


class Embedding(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.prefix = unpacked("linux-x64", cls.addClassCleanup)

    def setUp(self):
        self.work = temp_folder(self.addCleanup)

    def embed_with_pkg_config(self, *sources):
        env = environment(PKG_CONFIG_PATH=self.prefix / "lib/pkgconfig")
        flags = shlex.split(succeed("pkg-config", "--cflags", "--libs", "policyguard", env=env))
        program = self.work / "embedder"
        succeed("cc", "-std=c11", EMBEDDER / "embedder.c", *sources, *flags, "-o", program)
        return program

    def assert_shipped_policy(self, embedder):
        self.assertEqual(succeed(embedder, "make deploy"), "allow \n")
        self.assertRegex(succeed(embedder, "git reset --hard"), r"^deny git\.")

    def test_with_pkg_config(self):
        self.assert_shipped_policy(self.embed_with_pkg_config())

    def test_with_cmake(self):
        succeed("cmake", "-S", EMBEDDER, "-B", self.work, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        succeed("cmake", "--build", self.work)
        self.assert_shipped_policy(self.work / "embedder")

    def test_a_policy_of_ones_own_as_c_and_as_programs(self):
        policyc, policy = self.prefix / "bin/policyc", self.work / "policy"
        succeed(policyc, "init", policy)
        write(policy / "unattended-policy.json", {"version": 1, "rules": [TEAM_RULE]})
        succeed(policyc, policy, "-o", self.work / "generated")
        embedder = self.embed_with_pkg_config(self.work / "generated/policy_tables.c")
        self.assertEqual(succeed(embedder, "make deploy"), "deny team.deploy\n")

        env = environment(HOME=self.work, PATH=temp_folder(self.addCleanup))
        succeed(policyc, "build", policy, "-o", self.work, env=env)
        self.assertIn("team.deploy", run(self.work / "policy-guard", "check", "make deploy").stdout)
        status = run(self.work / "policy-launch", "status", "--json", env=env)
        self.assertIs(json.loads(status.stdout)["active"], False)


class LinuxX64(LinuxContents, unittest.TestCase):
    platform, processor = "linux-x64", "x86-64"
    other_notices = frozenset({"musl"})


class LinuxArm64(LinuxContents, unittest.TestCase):
    platform, processor = "linux-arm64", "aarch64"
    other_notices = frozenset({"musl", "zig"})


class MacX64(MacContents, unittest.TestCase):
    platform = "darwin-x64"


class MacArm64(MacContents, unittest.TestCase):
    platform = "darwin-arm64"


class Release(unittest.TestCase):
    def test_every_package_has_its_digest(self):
        checked = succeed("sha256sum", "--check", "SHA256SUMS", cwd=PACKAGES)
        self.assertEqual(checked.count(": OK"), len(os.listdir(PACKAGES)) - 1)

    def test_the_formula_parses_and_needs_what_a_build_by_hand_does(self):
        formula = ROOT / "HomebrewFormula/policy-guard.rb"
        succeed("ruby", "-wc", formula)
        needs = re.findall(r'depends_on "(.*)"', formula.read_text())
        self.assertEqual(set(needs), set(documented("macOS").split()))
