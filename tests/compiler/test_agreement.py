"""Compiled tables agree with a slow, obvious reading of docs/policy.md, on random policies.

PG_SEEDS=N tries N policies. A failure names its seed.
"""

import os
import random
from fnmatch import fnmatchcase

from policies import PolicyTest, name_rule, path_rule, rule, table

from support import CWD, HOME, batch

SEEDS = range(int(os.environ.get("PG_SEEDS", "2")))
DECISIONS = ["deny", "ask", "allow"]
EFFECTS = ["read", "write", "delete"]
ANCHORS = {"": "", "~": HOME, "$HOME": HOME, "$WORKTREE": CWD, "$SCRATCH": "/tmp"}
LONG = "a" * 31  # the hints count a name's length modulo 32


def fits(glob, text):
    return fnmatchcase(text.lower(), glob.lower())


def components_fit(globs, names):
    if not globs or not names:
        return not globs and not names
    if globs[0] != "**":
        return fits(globs[0], names[0]) and components_fit(globs[1:], names[1:])
    rests = (components_fit(globs[1:], names[skip:]) for skip in range(len(names)))
    return len(globs) == 1 or any(rests)


def path_fits(glob, path):
    anchor, *globs = glob.split("/")
    if anchor == "**":
        anchor, globs = ("$WORKTREE" if f"{path}/".startswith(f"{CWD}/") else ""), ["**", *globs]
    folder = ANCHORS[anchor]
    below = path[len(folder) :].split("/")[1:]
    return f"{path}/".startswith(f"{folder}/") and components_fit(globs, below)


def name_matches(each, text):
    def fits_any(key):
        return any(fits(glob, text) for glob in each[key])

    return fits_any("match") and not fits_any("except")


def lies_below(glob, folder):
    """Whether the glob names something below the folder: not just through a `**`."""
    parts = glob.split("/")
    starts = ["/".join(parts[:n]) for n in range(2, len(parts)) if parts[n - 1] != "**"]
    return any(path_fits(start, folder) for start in starts)


def path_matches(each, tool, path):
    reaches = tool == "delete" and each["decision"] != "allow"
    matched = (
        path_fits(glob, path) or reaches and lies_below(glob, path) for glob in each["match"]
    )
    excepted = (path_fits(glob, path) for glob in each["except"])
    return tool in each["on"] and any(matched) and not any(excepted)


def verdict(matching, default="allow"):
    """The decision, and the ids that may be given for it."""
    beaten = {name for each in matching for name in each["overrides"]}
    left = [each for each in matching if each["id"] not in beaten]
    if not left:
        return default, {"policy.default"}
    decision = min((each["decision"] for each in left), key=DECISIONS.index)
    return decision, {each["id"] for each in left if each["decision"] == decision}


def some(rng, make, least, most):
    return [make(rng) for _ in range(rng.randint(least, most))]


def name(rng):
    short = ["a", "b", "ab", "Ab", "ba", ".a", "a.b", "abc", "c"]
    return rng.choice([*short, LONG, f"{LONG}b", f"{LONG}aab"])


def name_glob(rng):
    shapes = ["{}"] * 6 + ["{}*", "*{}", "{}*", "*{}", "*", "?", "*{}*", "{}*b", "[a-b]{}", "[!a]*"]
    return rng.choice(shapes).format(name(rng))


def path_glob(rng):
    parts = [rng.choice(["**", *[name_glob(rng)] * 6]) for _ in range(rng.randint(1, 3))]
    if set(parts) <= {"**", "*"}:
        parts.insert(0, name(rng))
    return "/".join([rng.choice([*ANCHORS, "**"]), *parts])


def grade(rng, rules):
    """Gives ids, decisions, and overrides of earlier rules that are stricter."""
    for n, each in enumerate(rules):
        rank = rng.randrange(3)
        stricter = [one["id"] for one in rules[:n] if one["decision"] in DECISIONS[:rank]]
        overrides = [one for one in stricter if rng.random() < 0.3]
        each.update(id=f"{each['id']}{n}", decision=DECISIONS[rank], overrides=overrides)
    return rules


# A made-up program: each option's spellings, and the options that each command accepts.
FLAGS = {"-g": "--global", "-f": "--force", "-q": "--quiet", "-r": "--recursive"}
ACCEPTS = {"frob": ["-g"], "frob add": ["-g", "-f", "-q"], "frob cut all": ["-g", "-f", "-r"]}


def options(*flags):
    return {f"{flag} {FLAGS[flag]}": "flag" for flag in flags}


# Its operands are text, so that no path rule has a say in a command's verdict.
TEXT = {"operands": ["text..."]}
FROB = {
    "global_options": {**options("-g"), "-m --mode": "text"},
    "subcommands": {
        "add": {"options": options("-f", "-q"), **TEXT},
        "cut": {"subcommands": {"all": {"options": options("-r", "-f"), **TEXT}}},
    },
}


def condition(rng, command):
    def option(rng):
        return rng.choice([*ACCEPTS[command], f"--mode={name_glob(rng)}"])

    lists = {"options": some(rng, option, 1, 2), "operands": some(rng, name_glob, 1, 2)}
    return {key: entries for key, entries in lists.items() if rng.random() < 0.4}


def command_rule(rng):
    command = rng.choice(list(ACCEPTS))
    # A literal word after frob would become a subcommand.
    words = [f"?{name(rng)}"] if command == "frob" else some(rng, name_glob, 0, 2)
    made = rule(" ".join([command, *words]), **condition(rng, command))
    made.update({"and": [condition(rng, command)], "unless": condition(rng, command)})
    if rng.random() < 0.3:
        made["count"] = {"min": rng.randint(0, 2), "max": rng.randint(2, 3)}
    return made


def random_call(rng):
    command = rng.choice(list(ACCEPTS)[1:])
    flags = [flag for flag in ACCEPTS[command] if rng.random() < 0.5]
    operands, mode = some(rng, name, 0, 4), rng.choice([None, name(rng)])
    words = list(operands)
    spelled = [rng.choice([flag, FLAGS[flag]]) for flag in flags]
    if mode:
        spelled.append(rng.choice(["-m {}", "-m{}", "--mode={}", "--mode {}"]).format(mode))
    for word in spelled:
        words.insert(rng.randint(0, len(words)), word)
    return " ".join([command, *words]), ([*command.split(), *operands], flags, mode)


def command_matches(each, words, flags, mode):
    command = max((key for key in ACCEPTS if each["command"].startswith(key)), key=len).split()
    globs, operands = each["command"].split()[len(command) :], words[len(command) :]

    def entries_hold(keys):
        if "options" in keys:
            modes = [entry.split("=")[1] for entry in keys["options"] if "=" in entry and mode]
            yield bool(set(keys["options"]) & set(flags)) or any(fits(glob, mode) for glob in modes)
        if "operands" in keys:
            yield any(fits(glob, word) for glob in keys["operands"] for word in operands)

    if each["decision"] == "allow":
        in_place = len(globs) <= len(operands) and all(map(fits, globs, operands))
        named = [*each.get("operands", []), *each["and"][0].get("operands", [])]
        if globs or named:
            in_place &= all(
                any(fits(glob, word) for glob in named) for word in operands[len(globs) :]
            )
    else:
        rest = iter(operands)
        in_place = all(any(fits(glob, word) for word in rest) for glob in globs)
    count = each.get("count", {"min": 0, "max": 255})
    return (
        words[: len(command)] == command
        and in_place
        and count["min"] <= len(operands) <= count["max"]
        and all([*entries_hold(each), *entries_hold(each["and"][0])])
        and not any(entries_hold(each["unless"]))
    )


def path_cases(rng, rules):
    for _ in range(1500):
        path = "/".join([rng.choice(list(ANCHORS.values())), *some(rng, name, 1, 4)])
        tool = rng.choice(EFFECTS)
        matching = [each for each in rules if path_matches(each, tool, path)]
        yield {"tool": tool, "path": path, "worktree": CWD}, verdict(matching)


def command_cases(rng, rules, default):
    for _ in range(1000):
        text, parts = random_call(rng)
        yield text, verdict([each for each in rules if command_matches(each, *parts)], default)


def tool_cases(rng, rules, default):
    for tool in some(rng, name, 30, 30):
        matching = [each for each in rules if name_matches(each, tool)]
        yield {"tool": "mcp", "name": tool}, verdict(matching, default)


class Agreement(PolicyTest):
    def check_seed(self, seed):
        rng = random.Random(seed)

        def any_path_rule(rng):
            on = rng.sample(EFFECTS, rng.randint(1, 3))
            excepted = {"except": some(rng, path_glob, 0, 2)}
            return path_rule(some(rng, path_glob, 1, 3), on=on, **excepted)

        def any_tool_rule(rng):
            return name_rule(some(rng, name_glob, 1, 2), **{"except": some(rng, name_glob, 0, 1)})

        paths = grade(rng, some(rng, any_path_rule, 20, 60))
        tools = grade(rng, some(rng, any_tool_rule, 2, 8))
        rules = grade(rng, some(rng, command_rule, 20, 40))
        default = rng.choice(DECISIONS)
        files = {"programs/frob.json": table({"frob": FROB})}
        source = self.policy(files=files, default=default, paths=paths, tools=tools, rules=rules)
        cases = [
            *path_cases(rng, paths),
            *command_cases(rng, rules, default),
            *tool_cases(rng, tools, default),
        ]
        answers = batch([call for call, _ in cases], self.build(source))
        for (call, (decision, ids)), answer in zip(cases, answers):
            self.assertEqual(answer["decision"], decision, f"{call}: {answer}, not {ids}")
            if decision != "allow":
                self.assertIn(answer["rule"], ids, call)
        self.assertGreater(len({answer["rule"] for answer in answers}), 10)

    def test_random_policies(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                self.check_seed(seed)
