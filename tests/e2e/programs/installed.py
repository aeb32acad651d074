"""Asks an installed program which options one of its commands takes. Only help is ever run."""

import os
import re
from pathlib import Path

from options import FLAG, VALUE, read_help

from support import environment, run

PINNED = Path(os.environ["PG_PINNED"])
PINNED_PROGRAMS = {
    *("docker", "docker-buildx", "docker-compose", "gh", "kubectl", "mise"),
    *("node", "npm", "npx", "python3", "uv", "uvx"),
}


def printed(home, program, *arguments):
    folder = PINNED if program in PINNED_PROGRAMS else Path("/usr/bin")
    env = environment(
        PATH=f"{PINNED}:/usr/bin:/bin",
        HOME=home,
        LC_ALL="C",
        MISE_OFFLINE=1,
        npm_config_update_notifier="false",
    )
    done = run(folder / program, *arguments, env=env, cwd=home)
    return done.stdout + done.stderr


def from_help(home, *words):
    return read_help(printed(home, *words, "--help"))


def from_git(home, *words):
    """The completion helper has the hidden options too, but no short ones."""
    listed = printed(home, *words, "--git-completion-helper-all").split()
    hidden = {word[:-1]: VALUE for word in listed if re.fullmatch(r"--[\w-]+=", word)}
    return hidden | read_help(printed(home, *words, "--help-all"))


def from_docker(home, *words):
    """Compose and buildx are programs of their own, and buildx answers for `docker build`."""
    if words[1:2] == ("compose",):
        return from_help(home, "docker-compose", *words[2:])
    if words[1:] == ("build",):
        return from_help(home, "docker-buildx", "build")
    return from_help(home, *words)


def from_kubectl(home, *words):
    """Its help shows each option with its default: `-c, --container='':`."""
    text = printed(home, *words, "--help") + printed(home, "kubectl", "options")
    text = re.sub(r"(?m)^\t.*|=(true|false):$", "", text)
    return read_help(text)


def from_brackets(home, *argv):
    """A synopsis such as `[-46A] [-B interface] [-w|--workspace <name>]`."""
    options = {}
    for names, value in re.findall(r"\[(-[\w|-]+)( ?)", printed(home, *argv)):
        *flags, last = names.split("|")
        if re.fullmatch(r"-\w{4,}", last):
            options |= {f"-{letter}": FLAG for letter in last[1:]}
            continue
        # In `--provenance|--provenance-file <file>`, the value is the second option's alone.
        options |= {name: VALUE if value and name[1] != "-" else FLAG for name in flags}
        options[last] = VALUE if value else FLAG
    return options


def from_columns(home, *argv):
    """Help whose columns are set apart by a tab or a colon."""
    text = re.sub(r"(?<=\S)\t+(?=-)", ", ", printed(home, *argv))
    return read_help(re.sub(r"(?m)^(-.*?) *:( |$)", r"\1  ", text))


def from_aws(home, _, *words):
    return read_help(printed(home, "python3", Path(__file__).with_name("aws_help.py"), *words))


READERS = {
    "awk": lambda home, _: from_columns(home, "gawk", "--help"),
    "aws": from_aws,
    "curl": lambda home, _: read_help(printed(home, "curl", "--help", "all")),
    "docker": from_docker,
    "git": from_git,
    "kubectl": from_kubectl,
    "npm": lambda home, *words: from_brackets(home, *words, "-h"),
    "npx": lambda home, _: from_brackets(home, "npx", "--help"),
    "python3": lambda home, _: from_columns(home, "python3", "--help"),
    "scp": from_brackets,
    "ssh": from_brackets,
}


def real_options(home, command):
    """`home` is a throw-away folder that holds an empty repository."""
    words = command.split()
    return READERS.get(words[0], from_help)(home, *words)
