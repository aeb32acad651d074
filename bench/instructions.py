"""Instruction counts, by callgrind. Load does not change them."""

import json
import re
from pathlib import Path
from typing import Callable

from .subject import BenchError, Host, Json, build_guard
from .timing import decide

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


def extra_rule(number: int) -> tuple[str, Json]:
    """A rule that no call matches, though most hang where real commands pass."""
    name = f"x{number * 2654435761 % 2**32:08x}"
    commands = [name, f"{name} deploy", f"git {name}", f"npm run {name}", f"kubectl get {name}"]
    globs = [f"~/.{name}/**", f"$WORKTREE/src/{name}", f"**/{name}/**", f"**/*.{name}"]
    globs.append(f"**/{name}*")
    rule = {"id": f"extra.{name}", "decision": "deny", "reason": "A generated rule."}
    if number % 2:
        return "rules", {**rule, "command": commands[number % len(commands)]}
    glob = globs[number % len(globs)]
    # A search of the whole worktree reads whatever lies at a fixed place in it.
    effects = ["write"] if glob.startswith("$WORKTREE") else ["read", "write"]
    return "paths", {**rule, "match": [glob], "on": effects}


def build_large_guard(work: Path) -> Path:
    policy: Json = {"version": 1, "rules": [], "paths": []}
    for kind, rule in map(extra_rule, range(EXTRA_RULES)):
        policy[kind].append(rule)
    source = work / "large-policy"
    source.mkdir()
    (source / "unattended-policy.json").write_text(json.dumps(policy, indent=1))
    return build_guard(source, work / "large")


class Callgrind:
    def __init__(self, host: Host, work: Path) -> None:
        self.host, self.output = host, work / "callgrind.out"
        self.argv = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={self.output}"]
        self.start_up: dict[Path, int] = {}

    def totals(self) -> list[int]:
        """The instructions in each dump of the last run."""
        with self.output.open() as lines:
            return [int(found[1]) for line in lines if (found := re.match(r"totals: (\d+)", line))]

    def decisions(self, calls: list[Json]) -> list[int]:
        """What pg_judge runs for each call, in the library."""
        options = ["--toggle-collect=pg_judge", "--dump-after=pg_judge", "--combine-dumps=yes"]
        decide(self.host, calls, 1, [*self.argv, *options, "--dump-line=no"])
        counts = self.totals()[:-1]
        if len(counts) != len(calls):
            raise BenchError(f"callgrind saw {len(counts)} calls of pg_judge, not {len(calls)}")
        return counts

    def batch(self, guard: Path, calls: list[Json], expected: list[str]) -> int:
        """What a guard's `batch` runs for all the calls, beyond its start-up."""
        if guard not in self.start_up:
            self.host.batch([*self.argv, guard], [])
            self.start_up[guard] = sum(self.totals())
        answers = self.host.batch([*self.argv, guard], calls)
        for call, answer, decision in zip(calls, answers, expected):
            if answer["decision"] != decision:
                raise BenchError(f"expected {decision} for {call['command'][:80]!r}: {answer}")
        return sum(self.totals()) - self.start_up[guard]

    def growth(self, guard: Path, shape: Callable[[int], str]) -> float:
        """The cost of ten times the input over that of the input."""
        small, large = (
            self.batch(guard, [{"command": shape(size), "cwd": str(self.host.project)}], ["allow"])
            for size in (GROWTH_BASE, 10 * GROWTH_BASE)
        )
        return large / small
