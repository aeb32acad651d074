"""What options a command takes: as its table says, as its help says, and where the two disagree.

Both sides are a dict from a spelling to FLAG, VALUE or ATTACHED.
"""

import json
import re

from support import ROOT

FLAG = "no value"
VALUE = "a value"
ATTACHED = "a value only if attached"

SPELLING = re.compile(
    r"""(?P<name>--?[\w#:?][\w.-]*?)(?:\.\.\.)?
        (?: (?P<attached>\[[^ ]*\]|\ \[<[^ ]*\]|\ [\w.]+\[=[^ ]*\])
          | (?P<value>=[^\s,]+(?:,[^\s-]\S*)*
                     |\ [<\[][^>]*[>\]][^\s,]*
                     |\ [^\s,-][^\s,]*(?=,\ -|\ \ |\t|$)) )?
        (?: (?P<more>,\ *(?=-)|\ (?=--\w+(?:\ \ |$))) | (?=[\s:]|$) )""",
    re.VERBOSE,
)


def read_help(text):
    """The options of a help text that gives each a line: `-o, --output=FILE  where to write`."""
    options = {}
    for line in text.replace("[no-]", "").splitlines():
        # Deeper lines continue a description.
        if not re.match(r"( {0,8}|\t)-", line):
            continue
        names, takes, rest = [], FLAG, line.lstrip()
        while match := SPELLING.match(rest):
            names.append(match["name"])
            takes = VALUE if match["value"] else ATTACHED if match["attached"] else takes
            rest = rest[match.end() :] if match["more"] else ""
        for name in names:
            if options.get(name, FLAG) == FLAG:
                options[name] = takes
    return options


def by_spelling(entries):
    return {name: entry for key, entry in entries.items() for name in key.replace(",", " ").split()}


def shipped_programs():
    programs = {}
    for path in sorted((ROOT / "policy-src/programs").glob("*.json")):
        programs |= by_spelling(json.loads(path.read_text(encoding="utf-8"))["programs"])
    return programs


def lineage(programs, words):
    """The table's entries from the program down to the command that `words` name."""
    entries, choices = [], programs
    for word in words:
        entries.append(choices[word])
        if "alias" in entries[-1]:
            entries = lineage(programs, entries[-1]["alias"].split())
        choices = by_spelling(entries[-1].get("subcommands", {}))
    return entries


def read_table(programs, command):
    entries = lineage(programs, command.split())
    roles = {}
    for entry in entries:
        roles |= by_spelling(entry.get("global_options", {}))
    roles |= by_spelling(entries[-1].get("options", {}))
    return {
        name: FLAG if role == "flag" else ATTACHED if role[-1] == "?" else VALUE
        for name, role in roles.items()
    }


def abbreviates(programs, command):
    entries = lineage(programs, command.split())
    return any("abbreviations" in entry.get("style", []) for entry in entries)


def false_abbreviations(table, real):
    """One line for each real flag that the table would take for a longer option with a value."""
    return [
        f"{name} is not listed, and would be read as {longer}"
        for name in sorted(real)
        for longer, takes in table.items()
        if name not in table and name[1] == "-" and longer.startswith(name) and takes == VALUE
    ]


def disagreements(table, real):
    """One line for each option whose next word the table would misread.

    A table may list more than the help does: other versions and systems have other options.
    """
    return [
        f"{name} takes {takes}, but is "
        + (f"listed as taking {table[name]}" if name in table else "not listed")
        for name, takes in sorted(real.items())
        if (takes == VALUE) != (table.get(name) == VALUE)
    ]
