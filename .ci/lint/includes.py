"""Checks that includes point one way, and that the judge reaches no I/O and no heap.

includes.py [ROOT] prints FILE:LINE: PROBLEM for each include that does not, and then exits 1.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Optional

JUDGE = {"core", "tables", "syntax", "judge"}
RUNTIME = JUDGE | {"world", "store", "hosts"}

# What each part may include, besides itself and the public header.
SEES = {
    "policyguard.h": set(),
    "core": set(),
    "tables": {"core"},
    "syntax": {"core"},
    "judge": JUDGE,
    "world": JUDGE,
    "store": JUDGE,
    "hosts": JUDGE,
    "guard": RUNTIME,
    "base": {"core"},
    "compiler": {"core", "tables", "base"},
    "manage": RUNTIME | {"base", "compiler"},
    "launcher": RUNTIME | {"base"},
}
FOLDERS = ("runtime", "grammar", "base", "compiler", "manage", "launcher")
SUFFIXES = (".c", ".h", ".re", ".y")

# The outside headers that the judge may reach. None of them declares I/O or an allocator.
PURE_HEADERS = {
    "assert.h",
    "ctype.h",
    "jsmn.h",
    "limits.h",
    "sanitizer/asan_interface.h",
    "setjmp.h",
    "stdalign.h",
    "stdarg.h",
    "stdbool.h",
    "stddef.h",
    "stdint.h",
    "string.h",
    "strings.h",
    "xxhash.h",
}
# lemon and CMake write these into the build folder.
GENERATED_HEADERS = {"shell.h", "image_format.h"}


class Include(NamedTuple):
    line: int
    name: str
    file: Optional[Path]  # None for a header from outside the sources


def part_of(file: Path) -> str:
    folder, below = file.parts[:2]
    if folder == "grammar":
        return "syntax" if below.startswith("shell") else "judge"
    return below if folder == "runtime" else folder


def read_includes(root: Path, file: Path) -> Iterator[Include]:
    lines = (root / file).read_text("utf-8-sig").split("\n")
    for number, line in enumerate(lines, 1):
        if found := re.match(r'\s*#\s*include\s*["<](.+?)[">]', line):
            places = (root / folder / found[1] for folder in (file.parent, "runtime", "."))
            headers = [place.resolve().relative_to(root) for place in places if place.is_file()]
            yield Include(number, found[1], headers[0] if headers else None)


class Sources:
    def __init__(self, root: Path) -> None:
        files = (file for folder in FOLDERS for file in sorted((root / folder).rglob("*")))
        names = [file.relative_to(root) for file in files if file.suffix in SUFFIXES]
        self.includes = {name: list(read_includes(root, name)) for name in names}

    def impure_header(self, include: Include, seen: set[Path]) -> Optional[str]:
        """An I/O or heap header that the include is, or that the code behind it uses."""
        if include.file is None:
            return None if include.name in PURE_HEADERS | GENERATED_HEADERS else include.name
        # A file of the judge answers for itself.
        if include.file in seen or part_of(include.file) == "judge":
            return None
        seen.add(include.file)
        for file in (include.file, include.file.with_suffix(".c")):
            for inner in self.includes.get(file, []):
                if header := self.impure_header(inner, seen):
                    return header
        return None

    def problem(self, part: str, include: Include) -> Optional[str]:
        if include.file and part_of(include.file) not in {part, "policyguard.h", *SEES[part]}:
            return f"{part} may not include {include.file}"
        if part in JUDGE - {"core"} and (header := self.impure_header(include, set())):
            way = "" if header == include.name else f" through {include.name}"
            return f"{part} does no I/O and has no heap, but reaches <{header}>{way}"
        return None

    def problems(self) -> Iterator[str]:
        for file, includes in self.includes.items():
            part = part_of(file)
            if part not in SEES:
                yield f"{file}:1: {Path(__file__).name} does not say what {part} may include"
                continue
            for include in includes:
                if problem := self.problem(part, include):
                    yield f"{file}:{include.line}: {problem}"


def main() -> None:
    root = Path(sys.argv[1] if len(sys.argv) > 1 else ".").resolve()
    sources = Sources(root)
    problems = list(sources.problems()) if sources.includes else [f"{root} has no sources"]
    if problems:
        sys.exit("\n".join(problems))


main()
