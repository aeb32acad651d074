"""python3 -m bench.layout CALLS... > cmake/hot-functions.ld

Lists the guard's functions by how many of these calls (batch lines) run them. Linked in that
order, a usual call's code lies on few pages, and the kernel maps few.
"""

import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from .subject import CORPUS_CWD, CORPUS_HOME, WITH_SYMBOLS, hook_payload, run

LEAST_SHARE = 0.01


def functions_by_call(arguments: list[str], stdin: str, *options: str) -> list[set[str]]:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "profile")
        callgrind = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={output}", *options]
        callgrind += ["--combine-dumps=yes", "--compress-strings=no", "--show-below-main=yes"]
        env = ["env", f"HOME={CORPUS_HOME}", f"XDG_STATE_HOME={folder}"]
        run([*env, *callgrind, WITH_SYMBOLS, *arguments], stdin)
        dumps = output.read_text().split("\ntotals:")[:-1]
    # The compiler's suffixes, as in .isra.0, change from build to build.
    return [set(re.findall(r"^fn=([A-Za-z_]\w*)", dump, re.MULTILINE)) for dump in dumps]


def main() -> None:
    lines = "".join(Path(path).read_text("utf-8") for path in sys.argv[1:])
    calls = functions_by_call(
        ["batch"], lines, "--toggle-collect=pg_judge", "--dump-after=pg_judge"
    )
    # A refused path takes the hook through all of its own work: probes, reply and record.
    refused = hook_payload("cat notes .env", CORPUS_HOME, CORPUS_CWD)
    (always,) = functions_by_call(["hook", "claude"], refused)
    counts = Counter(name for functions in [*calls, *[always] * len(calls)] for name in functions)
    print("/* Written by bench/layout.py. A name that is stale or missing costs only speed. */")
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        if counts[name] >= LEAST_SHARE * len(calls):
            print(f"*(.text.{name} .text.{name}.*)")


main()
