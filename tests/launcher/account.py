"""An ordinary user with a throw-away home, a project, and programs built for a policy of theirs."""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from support import POLICYC, succeed, write

# Not 65534: in a user namespace, all other users' files seem to belong to that one.
USER_ID = 54321
AS_ROOT = os.geteuid() == 0
SETPRIV = shutil.which("setpriv")
AS_USER = (
    [SETPRIV, f"--reuid={USER_ID}", f"--regid={USER_ID}", "--clear-groups"]
    if AS_ROOT
    else [SETPRIV, "--inh-caps=-all", "--ambient-caps=-all"]
)

# Goes on as the same user, on a system whose user namespaces are off.
NO_NAMESPACES = [
    *("unshare", "--map-current-user", "--keep-caps", "sh", "-c"),
    'echo 0 >/proc/sys/user/max_user_namespaces && exec "$@"',
    *("sh", SETPRIV, "--inh-caps=-all", "--ambient-caps=-all"),
]

LEGACY_PATH = ".pi/agent/extensions/lmstudio.ts"
LEGACY_SOURCE = b"\xef\xbb\xbfexport default function (pi) {}\r\n"


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def open_folder(add_cleanup):
    """A new folder that the ordinary user can enter."""
    folder = Path(tempfile.mkdtemp(prefix="launch-test-")).resolve()
    folder.chmod(0o755)
    add_cleanup(succeed, "sh", "-c", 'chmod -R u+rwX "$0" && rm -rf "$0"', folder)
    return folder


def contents_of(worktree):
    """Each entry's mode, and its bytes or target. The top's .git is left out."""

    def held(path):
        return os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes()

    paths = (path for path in worktree.rglob("*") if path.relative_to(worktree).parts[0] != ".git")
    return {str(path.relative_to(worktree)): (path.lstat().st_mode, held(path)) for path in paths}


def edit_json(path, change):
    content = json.loads(path.read_text())
    change(content)
    write(path, content)


def new_policy(folder):
    """`policyc init`, with LEGACY_SOURCE as a reviewed unmanaged source."""
    succeed(POLICYC, "init", folder, "--launcher")
    reviewed = {
        "path": f"~/{LEGACY_PATH}",
        "sha256": sha256(LEGACY_SOURCE),
        "blockers": ["no-managed-install", "unmanaged-source-active"],
    }
    edit_json(folder / "config/pi-package-lock.json", lambda lock: lock.update(legacy=[reviewed]))
    return folder


class Account:
    def __init__(self, root, programs, search_path, home=None):
        self.root = root
        self.programs = programs
        self.search_path = [*search_path, "/usr/bin", "/bin"]
        self.home = home or root / "home"
        self.project = self.home / "project"
        self.data = self.home / ".local/share/policy-launch"
        self.state = self.home / ".local/state/policy-launch"
        self.legacy = self.home / LEGACY_PATH
        self.namespaces = True
        self.wrapper = []
        self.project.mkdir(parents=True)

    def _command(self, argv):
        return [*self.wrapper, *AS_USER, *([] if self.namespaces else NO_NAMESPACES), *argv]

    def _options(self, cwd, env):
        if AS_ROOT:  # only what is root's: a new change time would have the store hashed again
            subprocess.run(
                ["chown", "-hR", "--from=0", f"{USER_ID}:{USER_ID}", self.root],
                check=False,
                capture_output=True,
            )
        variables = {"HOME": self.home, "PATH": ":".join(map(str, self.search_path)), **(env or {})}
        return {
            "cwd": cwd or self.project,
            "env": {name: str(value) for name, value in variables.items()},
            "umask": 0o022,
        }

    def start(self, *argv, cwd=None, env=None, **streams):
        options = self._options(cwd, env)
        self.started_at = time.perf_counter()
        return subprocess.Popen(self._command(argv), **options, **streams)

    def run(self, *argv, stdin="", cwd=None, env=None, timeout=120):
        return subprocess.run(
            self._command(argv),
            **self._options(cwd, env),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
            check=False,
        )

    def succeed(self, *argv, **options):
        done = self.run(*argv, **options)
        if done.returncode != 0:
            raise AssertionError(
                f"{argv} exited with {done.returncode}:\n{done.stdout}{done.stderr}"
            )
        return done.stdout

    @property
    def launcher(self):
        return self.programs / "policy-launch"

    def launch(self, *words, **options):
        return self.run(self.launcher, *words, **options)

    def status(self):
        return json.loads(self.succeed(self.launcher, "status", "--json"))

    def profile(self, *words, **options):
        return json.loads(self.succeed(self.launcher, "profile", *words, **options))

    def add_key(self, provider, key, mode=0o600):
        return write(self.home / ".config/policy-launch/keys" / provider, key, mode)

    def git(self, *words, cwd=None):
        return self.succeed("git", *words, cwd=cwd).strip()

    def add_repository(self, folder, files):
        """A repository with one commit, on main."""
        write(
            self.home / ".gitconfig",
            '[user]\nname = "Dev \\"D\\" $USER"\nemail = dev@example.invalid\n',
        )
        for name, content in files.items():
            write(folder / name, content)
        self.git("init", "-q", "-b", "main", cwd=folder)
        self.git("add", ".", cwd=folder)
        self.git("commit", "-q", "-m", "Begin", cwd=folder)
        return folder

    def add_worktree(self, repository, name="night"):
        self.git("worktree", "add", "-q", self.home / name, "-b", name, cwd=repository)
        return self.home / name
