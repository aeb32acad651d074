"""Each way of installing works without the sources, for a user with nothing on PATH."""

import json
import os
import shlex
import shutil
import sys
import unittest
from pathlib import Path

from support import BIN, ROOT, batch, environment, run, succeed, temp_folder, write

EMBEDDER = Path(__file__).resolve().parent / "embedder"
PROGRAMS = ("policyc", "policy-guard", "policy-launch")
LINUX = sys.platform == "linux"
WORK = temp_folder(unittest.addModuleCleanup)
PACKAGES = WORK / "packages"
PLATFORM = succeed("node", "-p", "process.platform + '-' + process.arch").strip()
NPM = {"env": environment(HOME=WORK, npm_config_update_notifier="false"), "timeout": 600}
TEAM_RULE = {"id": "team.deploy", "command": "make deploy", "decision": "deny", "reason": "CI."}


def setUpModule():
    succeed("cmake", "--install", BIN.parent, "--prefix", WORK / "installed")
    succeed(sys.executable, ROOT / "packaging/dist/pack.py", BIN.parent, PLATFORM, PACKAGES, **NPM)


class Installation:
    """The checks for what lies under `prefix`."""

    has_musl = True
    zsh_completions = "site-functions"

    def setUp(self):
        self.home = temp_folder(self.addCleanup)
        self.env = environment(HOME=self.home, PATH=temp_folder(self.addCleanup))

    def use(self, program, *arguments):
        return succeed(self.prefix / "bin" / program, *arguments, env=self.env, cwd=self.home)

    def own_policy(self):
        self.use("policyc", "init", "policy")
        write(self.home / "policy/unattended-policy.json", {"version": 1, "rules": [TEAM_RULE]})
        return self.home / "policy"

    def test_no_program_refers_to_the_sources(self):
        for path in [*self.prefix.glob("bin/*"), *self.prefix.glob("lib/policy-guard/*")]:
            self.assertFalse(os.fsencode(ROOT) in path.read_bytes(), path)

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
            self.assertRegex(succeed("file", guard), "statically linked")
            self.assertEqual(b"GLIBC" not in guard.read_bytes(), self.has_musl)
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


class Installed(Installation, unittest.TestCase):
    prefix = WORK / "installed"


class FromADeletedClone(Installation, unittest.TestCase):
    """Built without ./dev: by make and clang, in a folder with a space in its name."""

    prefix = WORK / "clang"
    has_musl = False

    @classmethod
    def setUpClass(cls):
        clone = WORK / "a clone"
        listing = ["git", "-C", ROOT, "ls-files", "-z", "-c", "-o", "--exclude-standard"]
        for name in succeed(*listing, env=os.environ).split("\0"):
            if (ROOT / name).is_file():
                write(clone / name, (ROOT / name).read_bytes())
        env = {**os.environ, "CC": "clang", "CCACHE_BASEDIR": str(clone)}
        for step in (
            ["-B", "build", "-DPG_QUICK=ON", "-DBUILD_TESTING=OFF"],
            ["--build", "build", "--parallel", str(os.cpu_count())],
            ["--install", "build", "--prefix", cls.prefix],
        ):
            succeed("cmake", *step, cwd=clone, env=env, timeout=3600)
        shutil.rmtree(clone)


class Tarball(Installation, unittest.TestCase):
    prefix = WORK / "unpacked here"

    @classmethod
    def setUpClass(cls):
        (tarball,) = PACKAGES.glob("*.tar.gz")
        cls.prefix.mkdir()
        succeed("tar", "-xf", tarball, "-C", cls.prefix, "--strip-components=1")


class NpmPackage(unittest.TestCase):
    def test_its_commands_register_a_native_guard(self):
        home = temp_folder(self.addCleanup)
        packages = PACKAGES.glob("*.tgz")
        succeed("npm", "install", "-g", "--offline", "--prefix", home, *packages, **NPM)
        env = environment(HOME=home)
        self.assertEqual(run(home / "bin/policy-guard", "check", "--", "rm -r /").returncode, 2)
        succeed(home / "bin/policyc", "install", "claude", env=env)
        shutil.rmtree(home / "lib/node_modules")
        settings = json.loads((home / ".claude/settings.json").read_text())
        guard = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
        self.assertIn("executable", succeed("file", guard))
        self.assertNotIn("script", succeed("file", guard))
        self.assertEqual(batch(["rm -r /"], guard)[0]["decision"], "deny")


@unittest.skipUnless(LINUX, "the .deb is made on Linux")
class DebianPackage(Installation, unittest.TestCase):
    prefix = WORK / "deb/usr"
    zsh_completions = "vendor-completions"

    @classmethod
    def setUpClass(cls):
        (cls.deb,) = PACKAGES.glob("*.deb")
        succeed("dpkg-deb", "--extract", cls.deb, cls.prefix.parent)

    def test_apt_can_install_it_and_brings_no_compiler(self):
        self.assertIn("Inst policy-guard", succeed("apt-get", "install", "--simulate", self.deb))
        needs = succeed("dpkg-deb", "--field", self.deb, "Pre-Depends", "Depends", "Recommends")
        self.assertRegex(needs, r"\ADepends: libc6 \(>= [\d.]+\)\n\Z")
