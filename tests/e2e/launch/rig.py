"""What the end-to-end tests share: programs with loopback upstreams, and a promoted user."""

import atexit
import functools
import os
import subprocess
import unittest
from pathlib import Path

from model import Model

from launcher.account import Account, edit_json, new_policy, open_folder
from support import POLICYC, succeed, write

CACHE = Path(os.environ["PG_LAUNCH_CACHE"])
NONO_VERSION = os.environ["PG_NONO"]
NONO = CACHE / f"nono-{NONO_VERSION}/bin/nono"
ISOLATES = not NONO_VERSION.startswith("0.74")
CLOUD_PORT = 8400
CLOUDS = ("anthropic", "openai", "google", "openrouter")
LOCAL = ("--provider", "lmstudio")

on_one_nono = unittest.skipUnless(ISOLATES, "it is about the agent or the launcher, on any Nono")


@functools.cache
def programs():
    """The default policy, with loopback upstreams, a core with a toolchain, and two bad brokers."""
    policy = new_policy(open_folder(atexit.register) / "policy")
    for name in CLOUDS:
        edit_json(
            policy / f"profiles/providers/{name}.json",
            lambda fragment, name=name: fragment["network"]["custom_credentials"][name].update(
                upstream=f"http://127.0.0.1:{CLOUD_PORT}"
            ),
        )
    core = write(
        policy / "profiles/cores/tools.json",
        (policy / "profiles/cores/agent-core.json").read_text(),
    )
    edit_json(core, lambda profile: profile["filesystem"].update(read=["~/.toolchain"]))
    for name, executable in (("missing", "/usr/bin/no-such-git"), ("writable", policy / "git")):
        dev = (policy / "profiles/brokers/dev.json").read_text()
        write(
            policy / f"profiles/brokers/{name}.json", dev.replace("/usr/bin/git", str(executable))
        )
    write(policy / "git", "#!/bin/sh\n", 0o777)
    succeed(POLICYC, "build", policy, "-o", policy / "bin", umask=0o022)
    return policy / "bin"


def new_account(add_cleanup):
    return Account(open_folder(add_cleanup), programs(), [CACHE / "node/bin", NONO.parent])


@functools.cache
def promotion():
    """The data folder of an account that has promoted Pi. No run changes it, so tests share it."""
    user = new_account(atexit.register)
    user.succeed(user.launcher, "promote", "--from", CACHE / "pi")
    return user.data


def assert_status(done, status):
    if done.returncode != status:
        raise AssertionError(f"status {done.returncode}, not {status}:\n{done.stdout}{done.stderr}")


def bash(command):
    return ("bash", {"command": command})


def write_call(path, content="written\n"):
    return ("write", {"path": str(path), "content": content})


class LaunchTest(unittest.TestCase):
    promoted = True

    def setUp(self):
        self.user = new_account(self.addCleanup)
        self.models = []
        self.model = self.serve(1234)
        if self.promoted:
            self.user.data.parent.mkdir(parents=True)
            self.user.data.symlink_to(promotion())

    def serve(self, port):
        model = Model(port)
        self.models.append(model)
        self.addCleanup(model.close)
        return model

    def promote(self, *words):
        return self.user.launch("promote", "--from", CACHE / "pi", *words)

    def run_agent(self, *words, prompt="go", status=0, **options):
        done = self.user.launch("run", *(words or LOCAL), stdin=prompt, **options)
        self.assert_status(done, status)
        return done

    def start_agent(self, *words, **options):
        """Returns once the model has been asked."""
        with write(self.user.root / "prompt", "go").open() as prompt:
            process = self.user.start(
                self.user.launcher,
                "run",
                *LOCAL,
                *words,
                stdin=prompt,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                **options,
            )
        self.addCleanup(process.communicate)
        self.addCleanup(process.terminate)
        self.assertTrue(self.model.asked.acquire(timeout=60))
        return process

    def assert_status(self, done, status):
        assert_status(done, status)
