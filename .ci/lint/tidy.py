"""tidy.py BUILD FILE...: runs clang-tidy on each file that has not passed in its present form.

Its analyzer takes seconds a file, so a pass is remembered in $PG_CACHE/tidy, under a digest of all
that clang-tidy reads: its settings, the file's flags, the file and every header that it includes.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD, *FILES = sys.argv[1:]
PASSED = Path(os.environ["PG_CACHE"], "tidy")
TIDY = ["clang-tidy", "-p", BUILD, "--quiet", "--extra-arg=-fno-caret-diagnostics"]
SETTINGS = subprocess.check_output([*TIDY, "--version"]) + Path(".clang-tidy").read_bytes()
COMMANDS = {
    Path(entry["file"]).resolve(): shlex.split(entry["command"])
    for entry in json.loads(Path(BUILD, "compile_commands.json").read_text())
}


def stamp_of(command: list[str]) -> Path:
    flags = [word for word in command[: command.index("-o")] if word != "-Werror"]
    whole = [*flags, "-E", "-frewrite-includes", command[-1]]
    read = subprocess.run(whole, capture_output=True, check=False).stdout
    # Without the clone's own path, so that another clone shares the result.
    inputs = (SETTINGS + " ".join(whole).encode() + read).replace(os.fsencode(Path.cwd()), b"")
    return PASSED / hashlib.sha256(inputs).hexdigest()


def passes(file: str) -> bool:
    command = COMMANDS.get(Path(file).resolve())
    stamp = stamp_of(command) if command else None
    if stamp and stamp.exists():
        return True
    done = subprocess.run([*TIDY, file], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, end="", flush=True)
    elif stamp:
        stamp.touch()
    return done.returncode == 0


PASSED.mkdir(parents=True, exist_ok=True)
with ThreadPoolExecutor(os.cpu_count()) as pool:
    results = list(pool.map(passes, FILES))
sys.exit(0 if all(results) else 1)
