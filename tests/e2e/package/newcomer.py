"""A plain user who has the real Claude Code, and no policy-guard yet."""

import shlex

import test_hosts
from machine import private_machine

ARM64_GLIBC = "/usr/aarch64-linux-gnu/lib"
# The kernel hands arm64 programs to qemu, in this user namespace only. The user is root just to
# say so. The pattern is an ELF header up to its processor.
EMULATE = r"""
mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
header='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
printf %s ":arm64:M::$header::/usr/bin/qemu-aarch64:" > /proc/sys/fs/binfmt_misc/register
exec unshare --map-user=1000 --map-group=1000 "$@"
"""


class Newcomer(test_hosts.Claude):
    """Lends the hosts' rig to a test of another area."""

    def __init__(self, test, platform):
        super().__init__()
        test.addCleanup(self.doCleanups)
        self.setUp()
        self.env["PATH"] = f"{self.home}/.local/bin:{self.env['PATH']}"
        self.downloads = self.home / "downloads"
        self.downloads.mkdir()
        self.emulator = []
        if platform == "linux-arm64":
            self.emulate_arm64()

    def own_machine(self):
        self.machine = private_machine(self.etc, ("usr", "var"))

    def emulate_arm64(self):
        """qemu's own way to find glibc, QEMU_LD_PREFIX, would also redirect an open of "/"."""
        self.own_machine()
        lib = self.etc / "usr/lib"
        lib.mkdir()
        (lib / "aarch64-linux-gnu").symlink_to(ARM64_GLIBC)
        (lib / "ld-linux-aarch64.so.1").symlink_to(f"{ARM64_GLIBC}/ld-linux-aarch64.so.1")
        self.emulator = ["unshare", "--map-root-user", "--mount", "sh", "-ec", EMULATE, "sh"]

    def as_user(self, *argv, **variables):
        return super().as_user(*self.emulator, *argv, **variables)

    def type_in(self, line, folder=None, **variables):
        script = f"cd {shlex.quote(str(folder or self.project))}\n{line}"
        done = self.as_user("sh", "-ec", script, **variables)
        self.assertEqual(done.returncode, 0, f"{line}\n{done.stdout}{done.stderr}")
        return done.stdout
