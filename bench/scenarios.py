"""Calls whose cost can depend on what the checkout holds. Each gets a HOME and a clone of its own.

To time another kind of call, add an entry to SCENARIOS. Its command is data, and never runs.
"""

from dataclasses import dataclass, field

from .subject import ROOT, Host, Json


@dataclass
class Scenario:
    command: str
    committed: dict[str, str] = field(default_factory=dict)
    uncommitted: dict[str, str] = field(default_factory=dict)
    yardstick: tuple[str, ...] = ()  # a program that only reads; this one is run, and timed too
    calls: int = 20

    def prepare(self, host: Host) -> Json:
        """Puts the files into the host's project, and returns the call."""
        write_files(host, self.committed)
        host.git("add", "--all")
        host.git("commit", "--quiet", "--allow-empty", "--message=Prepare a scenario")
        write_files(host, self.uncommitted)
        return {"command": self.command, "cwd": str(host.project)}


def write_files(host: Host, files: dict[str, str]) -> None:
    for name, text in files.items():
        (host.project / name).parent.mkdir(parents=True, exist_ok=True)
        (host.project / name).write_text(text, "utf-8")


SCRIPT = "set -e\n" + "".join(f"cp src/{number}.c out/{number}.c\n" for number in range(199))
NOTES = {f"notes/{number}.md": f"Note {number}\n" * 400 for number in range(100)}
SOURCES = {f"tree/{n // 1000}/{n // 50}/{n}.c": f"int f{n}(void);\n" for n in range(100_000)}

SCENARIOS = {
    "runs this project's `dev`, of 200 lines": Scenario(
        "bash tasks demo", committed={"tasks": (ROOT / "dev").read_text("utf-8")}
    ),
    "runs a script of 200 `cp`s": Scenario("bash copy.sh", committed={"copy.sh": SCRIPT}),
    "discards one file's edit": Scenario(
        "git restore plan.md",
        committed={"plan.md": "old\n"},
        uncommitted={"plan.md": "a new plan\n"},
        yardstick=("git", "status"),
    ),
    "searches 100,000 files": Scenario(
        "grep -rn needle .",
        uncommitted={**SOURCES, ".env": "API_KEY=k3y-0f-s0me-length\n"},
        yardstick=("grep", "-rn", "needle", "."),
        calls=2,
    ),
    "deletes 100 untracked files": Scenario("rm -rf notes", uncommitted=NOTES),
}
