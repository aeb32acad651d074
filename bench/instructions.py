"""Instruction counts of `policy-guard batch`, by callgrind. Load does not change them."""

import json
import re
import tempfile
from pathlib import Path
from statistics import median
from typing import Callable

from .subject import (
    CORPUS,
    CORPUS_CWD,
    CORPUS_HOME,
    WITH_SYMBOLS,
    BenchError,
    Json,
    build_guard,
    parse_lines,
    run,
)

CORPUS_PASSES = 10
EXTRA_RULES = 10_000
GROWTH_BASE = 500


def repeated(pattern: str, count: int) -> str:
    return "".join(pattern.replace("#N", f"{number:05}") for number in range(count))


# Allowed commands of a given size, so that the guard must read each to its end.
SHAPES: dict[str, Callable[[int], str]] = {
    "chained commands": lambda n: repeated("touch src/f#N && ", n) + "true",
    "lines": lambda n: repeated("git add src/f#N\n", n),
    "pipeline": lambda n: "cat notes" + repeated(" | grep -v w#N", n),
    "operands": lambda n: "rm -f" + repeated(" build/f#N.o", 4 * n),
    "one long word": lambda n: "echo " + repeated("w#N'a'\"b\"", n),
    "heredoc": lambda n: "cat > notes <<EOF\n" + repeated("line #N of $USER\n", 8 * n) + "EOF",
    "variables": lambda n: repeated("v#N=build/#N; rm -f $v#N\n", n),
    "substitutions": lambda n: "echo" + repeated(" $(basename f#N)", n),
    "branches": lambda n: repeated("if test -f f#N; then v#N=a; else v#N=b; fi\n", n),
    "functions": lambda n: repeated("f#N() { ls src; }; f#N\n", n),
    "SQL": lambda n: "psql <<'EOF'\n" + repeated("DELETE FROM t WHERE id = #N;\n", n) + "EOF",
    "Python": lambda n: "python3 <<'EOF'\n" + repeated("open('f#N', 'w')\n", n) + "EOF",
}


def callgrind(guard: Path, lines: str, *options: str) -> list[int]:
    """The instructions in each dump. Each line must get the verdict that it expects."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "counts")
        argv = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={output}"]
        argv += ["--combine-dumps=yes", *options, str(guard), "batch"]
        answers = parse_lines(run(["env", f"HOME={CORPUS_HOME}", *argv], lines).stdout)
        counts = re.findall(r"^totals: (\d+)", output.read_text(), re.MULTILINE)
    expected = [line["expect"] for line in parse_lines(lines)]
    if [answer["decision"] for answer in answers] != expected:
        raise BenchError(f"unexpected verdicts under callgrind for {lines[:80]}: {answers[:3]}")
    return [int(count) for count in counts]


def beyond_start_up(guard: Path, *inputs: str) -> list[int]:
    start_up = sum(callgrind(guard, ""))
    return [sum(callgrind(guard, lines)) - start_up for lines in inputs]


def per_corpus_line(guard: Path) -> int:
    lines = CORPUS.read_text() * CORPUS_PASSES
    return round(beyond_start_up(guard, lines)[0] / lines.count("\n"))


def extra_rule(number: int) -> tuple[str, Json]:
    """A rule that the corpus never matches, though most hang where the corpus passes."""
    name = f"x{number * 2654435761 % 2**32:08x}"
    commands = [name, f"{name} deploy", f"git {name}", f"npm run {name}", f"kubectl get {name}"]
    globs = [f"~/.{name}/**", f"$WORKTREE/src/{name}", f"**/{name}/**", f"**/*.{name}"]
    globs.append(f"**/{name}*")
    rule = {"id": f"extra.{name}", "decision": "deny", "reason": "A generated rule."}
    if number % 2:
        return "rules", {**rule, "command": commands[number % len(commands)]}
    return "paths", {**rule, "match": [globs[number % len(globs)]], "on": ["read", "write"]}


def build_large_guard(work: Path) -> Path:
    policy: Json = {"version": 1, "rules": [], "paths": []}
    for kind, rule in map(extra_rule, range(EXTRA_RULES)):
        policy[kind].append(rule)
    source = work / "large-policy"
    source.mkdir()
    (source / "unattended-policy.json").write_text(json.dumps(policy, indent=1))
    return build_guard(source, work / "large")


def growth(guard: Path) -> dict[str, float]:
    """For each shape, the cost of ten times the input over that of the input."""
    lines = [
        json.dumps({"command": shape(size), "cwd": CORPUS_CWD, "expect": "allow"}) + "\n"
        for shape in SHAPES.values()
        for size in (GROWTH_BASE, 10 * GROWTH_BASE)
    ]
    counts = beyond_start_up(guard, *lines)
    return {name: large / small for name, small, large in zip(SHAPES, counts[::2], counts[1::2])}


def count_instructions(rows: list[Json], guard: Path, work: Path) -> Json:
    """Adds each row's count to it, and returns the figures of the whole corpus."""
    options = ("--toggle-collect=pg_judge", "--dump-after=pg_judge")
    decisions = callgrind(WITH_SYMBOLS, CORPUS.read_text(), *options)[:-1]
    if len(decisions) != len(rows):
        raise BenchError(f"callgrind saw {len(decisions)} calls of pg_judge, not {len(rows)}")
    for row, count in zip(rows, decisions):
        row["instructions"] = count
    batch_line = per_corpus_line(guard)
    # Addresses differ between the two, and so a little of the C library's work.
    if abs(per_corpus_line(WITH_SYMBOLS) / batch_line - 1) > 0.01:
        raise BenchError(f"{WITH_SYMBOLS} is not the code that policyc builds")
    return {
        "batch_line": batch_line,
        "decision_median": median(decisions),
        "extra_rules_ratio": per_corpus_line(build_large_guard(work)) / batch_line,
        "growth": growth(guard),
    }
