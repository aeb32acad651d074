"""Times the launcher until it starts `nono run`, and Pi, unsandboxed, until its first request.

The two alternate within one run, and the medians are compared. Start it with bench/launch.
"""

import atexit
import statistics
import subprocess
import time
from pathlib import Path

from model import Model
from rig import CACHE, LOCAL, NONO, NONO_VERSION, programs

from launcher.account import Account, open_folder
from support import write

ROUNDS = 15

# Prints the arguments of `run` in its place. Nono's validation is real, and counts as our work.
MARKING_NONO = f"""#!/bin/sh
[ "$1" = run ] || exec {NONO} "$@"
printf '%s\\n' "$@"
"""


def time_launcher(user: Account, prompt: Path) -> tuple[float, list[str]]:
    """Also returns the command that would have run in the sandbox."""
    with prompt.open() as stdin:
        process = user.start(
            user.launcher, "run", *LOCAL, stdin=stdin, stdout=subprocess.PIPE, text=True
        )
    process.stdout.readline()
    seconds = time.perf_counter() - user.started_at
    words = process.stdout.read().splitlines()
    process.wait()
    return seconds, words[words.index("--") + 1 :]


def time_pi(user: Account, prompt: Path, command: list[str], model: Model) -> float:
    variables = user.profile(*LOCAL)["environment"]["set_vars"]
    variables.update(TMPDIR=user.root, POLICY_LAUNCH_GUARD=user.programs / "policy-guard")
    with prompt.open() as stdin:
        process = user.start(*command, env=variables, stdin=stdin, stdout=subprocess.DEVNULL)
    if not model.asked.acquire(timeout=60):
        raise SystemExit("bench: Pi did not reach the model")
    seconds = time.perf_counter() - user.started_at
    process.wait()
    return seconds


def main() -> None:
    root = open_folder(atexit.register)
    user = Account(
        root, programs(), [CACHE / "node/bin", write(root / "bin/nono", MARKING_NONO, 0o755).parent]
    )
    user.succeed(user.launcher, "promote", "--from", CACHE / "pi")
    prompt, model = write(root / "prompt", "go"), Model(1234)
    ours, pis = [], []
    for _ in range(ROUNDS):
        seconds, command = time_launcher(user, prompt)
        ours.append(seconds)
        pis.append(time_pi(user, prompt, command, model))
    own, pi = statistics.median(ours), statistics.median(pis)
    print(f"launcher, until nono run ({NONO_VERSION})  {own * 1000:6.0f} ms")
    print(f"Pi, until its first request        {pi * 1000:6.0f} ms")
    print(f"ratio, median of {ROUNDS} rounds each    {own / pi:6.3f}")


main()
