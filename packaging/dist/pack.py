"""pack.py BUILD PLATFORM FOLDER: one build's tarball, .deb and npm packages.

npm gets a small package of commands, and one with the platform's programs. Neither has an install
script.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NAME = "policy-guard"
PROGRAMS = ("policyc", "policy-guard", "policy-launch")


def run(*argv: object, cwd: Path) -> None:
    subprocess.run([str(word) for word in argv], cwd=cwd, check=True, stdout=subprocess.DEVNULL)


def npm_pack(folder: Path, out: Path, fields: dict[str, object]) -> None:
    manifest = {"description": "A guard for coding agents that run unattended", "license": "MIT"}
    (folder / "package.json").write_text(json.dumps(fields | manifest, indent=2) + "\n")
    shutil.copy(ROOT / "LICENSE", folder)
    run("npm", "pack", "--loglevel=error", "--pack-destination", out, cwd=folder)


def pack_programs(tarball: Path, platform: str, version: str, work: Path, out: Path) -> None:
    work.mkdir()
    run("tar", "-xf", tarball, "--strip-components=1", cwd=work)
    system, processor = platform.split("-")
    fields = {"name": f"{NAME}-{platform}", "version": version, "os": [system], "cpu": [processor]}
    npm_pack(work, out, fields | {"preferUnplugged": True})


def pack_commands(platform: str, version: str, work: Path, out: Path) -> None:
    work.mkdir()
    for program in PROGRAMS:
        shutil.copy(ROOT / "packaging/npm/start.mjs", work / f"{program}.mjs")
    shutil.copy(ROOT / "README.md", work)
    fields = {
        "name": NAME,
        "version": version,
        "bin": {program: f"{program}.mjs" for program in PROGRAMS},
        "optionalDependencies": {f"{NAME}-{platform}": version},
    }
    npm_pack(work, out, fields)


def pack(build: Path, platform: str, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        run("cpack", "-B", work, cwd=build)
        (tarball,) = work.glob("*.tar.gz")
        version = tarball.name.removeprefix(f"{NAME}-").split("-")[0]
        for package in (tarball, *work.glob("*.deb")):
            shutil.copy(package, out)
        pack_programs(tarball, platform, version, work / "programs", out)
        pack_commands(platform, version, work / "commands", out)


if __name__ == "__main__":
    pack(Path(sys.argv[1]).resolve(), sys.argv[2], Path(sys.argv[3]).resolve())
