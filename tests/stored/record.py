"""Has a release write what its users keep: PYTHONPATH=tests python3 -m stored.record OUT.

PG_BIN names the release's programs. It works in /home/dev, which must not exist, so run it as root
in a container or over an empty /home in a mount namespace. The commands are only judged.
"""

import json
import shutil
import sys
from pathlib import Path

from launcher.account import LEGACY_SOURCE, Account, edit_json
from launcher.stubbed import add_stand_ins, build, stub_policy
from support import HOME, PAYLOADS, POLICYC, batch, environment, read_jsonl, succeed, write

POLICY = {
    "$schema": "schema/policy.schema.json",
    "version": 1,
    "packs": "all",
    "default": "allow",
    "audit": "all",
    "regrade": {"git.stash-drop": "allow"},
    "rules": [
        {
            "id": "mine.deploy",
            "command": "make deploy",
            "decision": "deny",
            "reason": "Deploys go through CI.",
            "examples": {"hit": ["make -j4 deploy"], "miss": ["make test"]},
        }
    ],
    "paths": [
        {
            "id": "mine.migrations",
            "match": ["$WORKTREE/db/migrations/**"],
            "except": ["$WORKTREE/db/migrations/*.md"],
            "on": ["write", "delete"],
            "decision": "ask",
            "reason": "Applied migrations must not change.",
        }
    ],
    "hosts": [
        {"id": "mine.prod", "match": ["*.prod.example"], "decision": "deny", "reason": "Live."}
    ],
    "tools": [
        {"id": "mine.billing", "match": ["mcp__billing__*"], "decision": "ask", "reason": "Money."}
    ],
}

PACK = {
    "version": 1,
    "description": "Our release tool.",
    "rules": [
        {
            "id": "shipit.live",
            "command": "shipit release",
            "options": ["--stage=live*"],
            "unless": {"options": ["--dry-run"]},
            "decision": "deny",
            "reason": "Only Zoë releases to customers.",
            "instead": "Release to the test stage.",
            "examples": {"hit": ["shipit release -s live"], "miss": ["shipit release -s test"]},
        }
    ],
}

PROGRAMS = {
    "version": 1,
    "programs": {
        "shipit": {
            "style": ["abbreviations"],
            "global_options": {"-s --stage": "text", "-n --dry-run": "flag"},
            "subcommands": {
                "release rel": {"operands": ["text..."]},
                "purge": {"operands": ["delete..."]},
                "exec": {"operands": ["command"]},
            },
        }
    },
}

# Each part of the policy decides one of these, and each exception spares one.
CALLS = [
    "make -C app deploy",
    "make test",
    "git stash drop",
    "git push --force origin main",
    "echo x > db/migrations/001.sql",
    "echo x > db/migrations/notes.md",
    "curl https://api.prod.example/health",
    {"tool": "mcp", "name": "mcp__billing__refund"},
    "shipit --sta live-eu rel v2",
    "shipit release -n -s live",
    "shipit purge db/migrations/001.sql",
    "shipit exec make deploy",
]

LOGGED = [
    "git status",
    "git push --force origin main",
    "shipit release -s live 'été \"2\"'\n",
    "echo x > db/migrations/001.sql",
    "API_TOKEN=dummy make deploy",
]

# In Pi's place: leaves a session where Pi would.
AGENT = """folder=$(sed -n '/^--session-dir$/{n;p;}' nono-argv)
mkdir -p "$folder" && echo '{"type":"session"}' >"$folder/first.jsonl"
"""


def write_policy(folder):
    stub_policy(folder)
    write(folder / "unattended-policy.json", POLICY)
    write(folder / "packs/shipit.json", PACK)
    write(folder / "programs/shipit.json", PROGRAMS)
    shutil.copy(folder / "profiles/providers/lmstudio.json", folder / "profiles/providers/own.json")
    edit_json(folder / "profiles/providers/own.json", move_to_own_port)
    return folder


def move_to_own_port(provider):
    provider.update(json.loads(json.dumps(provider).replace("1234", "8080")))


def shell_payloads(command):
    """A call of the shell tool, by host."""
    call = {"command": command}
    cwd = f"{HOME}/project"
    payloads = {
        "pi": {"type": "tool_call", "cwd": cwd, "toolName": "bash", "input": call},
        "opencode": {"type": "tool.execute.before", "cwd": cwd, "tool": "bash", "args": call},
    }
    for sample in read_jsonl(PAYLOADS):
        if sample["name"] in ("bash", "shell", "run_shell_command"):
            payload = payloads[sample["host"]] = sample["payload"]
            payload["toolArgs" if "toolArgs" in payload else "tool_input"].update(call)
    return payloads


def write_answers(guard, path):
    calls = [{"command": call} if isinstance(call, str) else call for call in CALLS]
    cases = [
        {**call, "expect": answer["decision"], "rule": answer.get("rule")}
        for call, answer in zip(calls, batch(calls, guard))
    ]
    write(path, "".join(json.dumps(case) + "\n" for case in cases))


def record(out):
    home = Path(HOME)
    home.mkdir()
    programs = build(write_policy(home / "policy"))
    write_answers(programs / "policy-guard", out / "answers.jsonl")

    user = Account(home, programs, [add_stand_ins(home)], home=home)
    for command in LOGGED:
        for host, payload in shell_payloads(command).items():
            user.succeed(programs / "policy-guard", "hook", host, stdin=json.dumps(payload))
    report = succeed(POLICYC, "log", "--since", "all", "--json", env=environment())
    write(out / "report.json", report)

    write(user.legacy, LEGACY_SOURCE)
    user.succeed(user.launcher, "promote", "--from", home / "pi")
    night = user.add_worktree(user.add_repository(user.project, {"a": "a\n"}))
    write(night / "agent", AGENT)
    user.succeed(
        user.launcher, "run", "--provider", "own", "--broker", "dev", stdin="go", cwd=night
    )

    shutil.copytree(home / "policy", out / "policy", ignore=shutil.ignore_patterns("bin"))
    for name in (".local", ".pi"):
        shutil.copytree(home / name, out / "home" / name)


if __name__ == "__main__":
    record(Path(sys.argv[1]))
