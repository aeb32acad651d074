"""Times the launcher's own work, and each agent, unsandboxed, until its first request.

The two alternate within one run, and the medians are compared. Start it with bench/launch.
"""

import atexit
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from model import Model
from rig import CACHE, LOCAL, NONO, NONO_VERSION, programs

from launcher.account import Account, open_folder
from support import write

ROUNDS = 7
FILES = 200
PORT = 1234

LAUNCHES = {
    "pi, no shell": ("pi", LOCAL),
    "pi": ("pi", (*LOCAL, "--broker", "dev")),
    "claude": ("claude", ()),
    "codex": ("codex", ()),
}

# Prints the arguments of `run` in its place, and waits, so that the run's files stay. Nono's
# validation is real, and counts as our work.
MARKING_NONO = f"""#!/bin/sh
[ "$1" = run ] || exec {NONO} "$@"
printf '%s\\n' "$@" END
exec sleep 600
"""


def time_agent(user: Account, command: list[str], variables: dict[str, str], model: Model) -> float:
    url = f"http://127.0.0.1:{PORT}"
    route = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy", "OPENAI_API_KEY": "dummy"}
    if "port" in json.loads(variables["POLICY_LAUNCH"]):
        route = {}  # with a key in sight, Pi would choose that provider
    while model.asked.acquire(blocking=False):
        pass
    with (user.root / "prompt").open() as stdin:
        process = user.start(
            *(word.replace("$OPENAI_BASE_URL", url) for word in command),
            env={**variables, **route, "TMPDIR": user.root},
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
    while not model.asked.acquire(timeout=1):
        if process.poll() is not None:
            raise SystemExit(f"bench: the agent did not reach the model:\n{process.stderr.read()}")
    seconds = time.perf_counter() - user.started_at
    process.communicate()
    return seconds


def time_starter(user: Account, starter: list[str]) -> float:
    """The part of the launcher that starts an agent on the private loopback."""
    user.start(*starter, "/bin/true", env={"POLICY_LAUNCH": "{}"}).wait()
    return time.perf_counter() - user.started_at


def time_round(user: Account, words: tuple[str, ...], model: Model) -> tuple[float, float]:
    with (user.root / "prompt").open() as stdin:
        process = user.start(
            user.launcher,
            "run",
            *words,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
    if not process.stdout.readline():
        raise SystemExit(f"bench: policy-launch run {' '.join(words)} failed")
    own = time.perf_counter() - user.started_at
    given = [line.rstrip("\n") for line in iter(process.stdout.readline, "END\n")]
    profile = json.loads(Path(given[given.index("--profile") + 1]).read_text())
    command = given[given.index("--") + 1 :]
    if command[1] == "--inside":
        own += time_starter(user, command[:2])
        command = command[2:]
    agent = time_agent(user, command, profile["environment"]["set_vars"], model)
    process.terminate()
    process.communicate()
    return own, agent


def main() -> None:
    root = open_folder(atexit.register)
    marking = write(root / "bin/nono", MARKING_NONO, 0o755)
    user = Account(root, programs(), [CACHE / "node/bin", marking.parent])
    user.add_repository(user.project, {f"src/{n}.c": f"{n}\n" * 1000 for n in range(FILES)})
    write(root / "prompt", "go")
    for provider in ("anthropic", "openai"):
        user.add_key(provider, "dummy")
    model = Model(PORT)
    print(f"Nono {NONO_VERSION}, {FILES} files, medians of {ROUNDS} rounds")
    print(f"{'':14}{'launcher':>11}{'agent':>11}{'ratio':>8}")
    for name, (agent, words) in LAUNCHES.items():
        if sys.argv[1:] and agent not in sys.argv[1:]:
            continue
        user.succeed(user.launcher, "promote", "--agent", agent, "--from", CACHE / agent)
        rounds = [time_round(user, ("--agent", agent, *words), model) for _ in range(ROUNDS)]
        own, theirs = (statistics.median(column) for column in zip(*rounds))
        print(
            f"{name:14}{own * 1000:8.0f} ms{theirs * 1000:8.0f} ms{own / theirs:8.2f}", flush=True
        )


main()
