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

NOBODY = 65534
AS_ROOT = os.geteuid() == 0
SETPRIV = shutil.which("setpriv")
AS_USER = (
    [SETPRIV, f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    if AS_ROOT
    else [SETPRIV, "--inh-caps=-all", "--ambient-caps=-all"]
)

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


def edit_json(path, change):
    content = json.loads(path.read_text())
    change(content)
    write(path, content)


def new_policy(folder):
    """`policyc init`, with LEGACY_SOURCE as a reviewed unmanaged source."""
    succeed(POLICYC, "init", folder)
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
        self.project.mkdir(parents=True)

    def _options(self, cwd, env):
        if AS_ROOT:
            subprocess.run(
                ["chown", "-hR", f"{NOBODY}:{NOBODY}", self.root], check=False, capture_output=True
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
        return subprocess.Popen([*AS_USER, *argv], **options, **streams)

    def run(self, *argv, stdin="", cwd=None, env=None, timeout=120):
        return subprocess.run(
            [*AS_USER, *argv],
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
