"""Runs generated scripts in a real shell and compares what ran with what `explain` lists.

PYTHONPATH=tests PG_BIN=build/bin python3 -m agreement.compare MODE COUNT [FIRST_SEED]
"""

import json
import re
import shutil
import sys
import tempfile
from collections import Counter
from fnmatch import fnmatchcase
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from agreement.scripts import STUBS, WITNESS, Script
from support import BIN, GUARD, parse_jsonl, run, write

BATCH = 500
STUB = BIN.parent / "tests/agreement-stub"


class Mode(NamedTuple):
    shell: list
    portable: bool = False  # only what bash and zsh read alike
    names_only: bool = False  # compare each call's program and tag, and not its other words


MODES = {
    "bash": Mode(["bash", "--norc", "--noprofile"]),
    "zsh": Mode(["zsh", "-f"], portable=True),
    "zsh-names": Mode(["zsh", "-f"], names_only=True),
}

# One shell forks for each script of a batch, which halves the cost of starting one for each.
DRIVER = """
ulimit -t 20
while IFS= read -r -d '' script; do
    number=$((number + 1))
    ( eval "$script" ) 9>>"$1/$number" </dev/null >/dev/null 2>&1
done
"""


class Sandbox:
    """A folder with a home, a project to run in, and a PATH of stubs."""

    def __init__(self, root):
        self.root = root
        self.home = root / "home"
        self.project = self.home / "work/project"
        for name in (".git/HEAD", "a.x", "b.x", "sub/a.x", "sub/in/b.x"):
            write(self.project / name, "")
        programs = dict.fromkeys([*STUBS, WITNESS], STUB) | {
            name: shutil.which(name) for name in ("env", "bash")
        }
        (root / "bin").mkdir()
        for name, program in programs.items():
            (root / "bin" / name).symlink_to(program)
        self.env = {"HOME": str(self.home), "PATH": str(root / "bin"), "LC_ALL": "C.UTF-8"}

    def execute(self, shell, scripts):
        """For each script, the (folder, argv) of every stub that it ran."""
        with tempfile.TemporaryDirectory(dir=self.root, ignore_cleanup_errors=True) as logs:
            argv = [shutil.which(shell[0]), *shell[1:], "-c", DRIVER, shell[0], logs]
            run(*argv, stdin=joined(scripts), env=self.env, cwd=self.project, timeout=300)
            return [list(read_log(Path(logs, str(n + 1)))) for n in range(len(scripts))]

    def explain(self, scripts):
        """What the guard says of each script."""
        argv = [shutil.which("xargs"), "-0", "-n1", GUARD, "explain", "--json"]
        done = run(*argv, "--cwd", self.project, "--", stdin=joined(scripts), env=self.env)
        explanations = parse_jsonl(done.stdout)
        if done.stderr or len(explanations) != len(scripts):
            raise AssertionError(f"explain failed: {done.stderr}")
        return explanations


def joined(scripts):
    return "".join(script + "\0" for script in scripts)


def read_log(path):
    fields = iter(path.read_bytes().decode(errors="replace").split("\0")[:-1])
    for count in fields:
        yield next(fields), [next(fields) for _ in range(int(count))]


def covers(listed, ran):
    """Whether the words agree. An unknown stands for any words, and a pattern for its matches."""
    reached = {0} if listed[:1] == ran[:1] else set()  # how many of `ran` the words so far can be
    for word in listed:
        if not reached:
            return False
        if word is None:
            reached = set(range(min(reached), len(ran) + 1))
            continue
        starts, reached = reached, {i + 1 for i in reached if ran[i : i + 1] == [word]}
        for i in starts if is_pattern(word) else ():
            matches = list(takewhile(partial(is_match, word), ran[i:]))
            reached.update(range(i, i + len(matches) + 1))  # under nullglob, none
    return len(ran) in reached


def is_pattern(word):
    return any(char in word for char in "*?[")


def is_match(pattern, name):
    # The text does not say which of its backslashes and brackets were quoted.
    spellings = [pattern, pattern.replace("\\", ""), pattern.replace("[", "[[]")]
    spellings.append(re.sub("//+", "/", pattern))  # as bash writes a match
    return is_pattern(pattern) and any(fnmatchcase(name, spelling) for spelling in spellings)


def is_listed(explanation, folder, argv, mode):
    listed = [command["argv"] for command in explanation["commands"]]
    if mode.names_only:
        return any(words[:2] == argv[:2] for words in listed)
    if argv[0] == WITNESS and not any(is_path(e, folder) for e in explanation["effects"]):
        return False
    return argv in listed or any(covers(words, argv) for words in listed)


def judge(explanation, calls, mode, totals):
    """Counts one script, and returns the calls that the guard neither listed nor refused."""
    totals["scripts"] += 1
    if explanation["decision"] != "allow":
        totals["refused"] += 1
        totals[f"refused by {explanation['rule']}"] += 1
        return []
    listed = [command["argv"] for command in explanation["commands"]]
    totals["calls"] += len(calls)
    totals["calls known to the last word"] += sum(argv in listed for _, argv in calls)
    return [call for call in calls if not is_listed(explanation, *call, mode)]


def is_path(effect, path):
    return not effect["known"] or effect["path"] == path or is_match(effect["path"], path)


def compare(mode, scripts, totals):
    """Yields a report for each script that breaks the property. `scripts` gives (name, text)."""
    scripts = iter(scripts)
    with tempfile.TemporaryDirectory(prefix="policy-guard-test-") as root:
        sandbox = Sandbox(Path(root).resolve())
        while batch := dict(islice(scripts, BATCH)):
            texts = list(batch.values())
            results = zip(batch, sandbox.explain(texts), sandbox.execute(mode.shell, texts))
            for name, explanation, calls in results:
                for folder, argv in judge(explanation, calls, mode, totals)[:1]:
                    totals["missed"] += 1
                    yield f"{name}: not listed: {argv} in {folder}\n{batch[name]}\n"


def generated(mode, seeds):
    return ((f"seed {seed}", Script(seed, mode.portable).text()) for seed in seeds)


def main(name, count, first="0"):
    mode, totals = MODES[name], Counter()
    seeds = range(int(first), int(first) + int(count))
    for report in compare(mode, generated(mode, seeds), totals):
        print(report, flush=True)
    print(json.dumps(totals, indent=2))
    return bool(totals["missed"])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
