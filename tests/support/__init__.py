"""What the tests of the programs share: where things are, and how to run them in isolation.

Commands given to the guard are data. Nothing here hands one to a shell.
"""

import json
import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("PG_BIN", ROOT / "build/bin")).resolve()
SANITIZED = os.environ.get("PG_SANITIZE") == "1"

POLICYC = BIN / "policyc"
GUARD = BIN / "policy-guard"
LAUNCH = BIN / "policy-launch"
BLANKS = BIN.parent / "lib/policy-guard"

CORPUS = ROOT / "bench/corpus-40.jsonl"
# What each host sends to a hook: captured from the real one, or written from its documents.
PAYLOADS = ROOT / "tests/guard/payloads.jsonl"

HOME = "/home/dev"
CWD = "/home/dev/project"


def read_jsonl(path):
    return parse_jsonl(Path(path).read_text(encoding="utf-8"))


def parse_jsonl(text):
    # Not splitlines: it also splits at U+2028, which JSON strings may hold.
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def environment(**variables):
    """An environment with nothing of the user's but PATH. None unsets."""
    merged = {"PATH": os.environ["PATH"], "HOME": HOME, **variables}
    return {name: str(value) for name, value in merged.items() if value is not None}


def run(*argv, stdin="", env=None, timeout=120, **options):
    """Runs a program to its end. `stdin` is text, bytes or a file; output is bytes if it is."""
    decoding = (
        {} if isinstance(stdin, bytes) else {"encoding": "utf-8", "errors": "surrogateescape"}
    )
    return subprocess.run(
        argv,
        **{"input" if isinstance(stdin, (str, bytes)) else "stdin": stdin},
        env=environment() if env is None else env,
        capture_output=True,
        timeout=timeout,
        check=False,
        **decoding,
        **options,
    )


def succeed(*argv, **options):
    """Runs a program that must exit with 0, and returns its standard output."""
    done = run(*argv, **options)
    if done.returncode != 0:
        raise AssertionError(f"{argv} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def batch(calls, guard=GUARD, *options):
    """One answer for each call, which is a command or a batch line."""
    lines = [
        {"cwd": CWD, "home": HOME, **({"command": call} if isinstance(call, str) else call)}
        for call in calls
    ]
    stdin = "".join(json.dumps(line) + "\n" for line in lines)
    answers = parse_jsonl(succeed(guard, "batch", *options, stdin=stdin))
    if len(answers) != len(lines):
        raise AssertionError(f"{len(lines)} calls got {len(answers)} answers")
    return answers


def write(path, content, mode=None):
    """Writes bytes, text, or anything else as JSON, making the folders above. Returns the path."""
    if not isinstance(content, (str, bytes)):
        content = json.dumps(content, indent=2) + "\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    if mode is not None:
        path.chmod(mode)
    return path


def temp_folder(add_cleanup):
    """A new folder, free of symlinks. Pass `self.addCleanup` or `cls.addClassCleanup`."""
    folder = tempfile.TemporaryDirectory(prefix="policy-guard-test-")
    add_cleanup(folder.cleanup)
    return Path(folder.name).resolve()
