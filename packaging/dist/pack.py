"""pack.py FOLDER PLATFORM=BUILD...: each build's tarball, .deb and npm package, and their digests.

npm gets a small package of commands, and one for each platform with the programs, of which it
installs the one that fits. None has an install script.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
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
    options = ("--loglevel=error", "--no-update-notifier", "--pack-destination", out)
    run("npm", "pack", *options, cwd=folder)


def pack_programs(tarball: Path, platform: str, version: str, work: Path, out: Path) -> None:
    work.mkdir()
    run("tar", "-xf", tarball, "--strip-components=1", cwd=work)
    system, processor = platform.split("-")
    fields: dict[str, object] = {"name": f"{NAME}-{platform}", "version": version}
    fields |= {"os": [system], "cpu": [processor], "preferUnplugged": True}
    if system == "linux":
        fields["libc"] = ["glibc"]
    npm_pack(work, out, fields)


def pack_commands(platforms: list[str], version: str, work: Path, out: Path) -> None:
    work.mkdir()
    for program in PROGRAMS:
        shutil.copy(ROOT / "packaging/npm/start.mjs", work / f"{program}.mjs")
    shutil.copy(ROOT / "README.md", work)
    fields = {
        "name": NAME,
        "version": version,
        "bin": {program: f"{program}.mjs" for program in PROGRAMS},
        "optionalDependencies": {f"{NAME}-{platform}": version for platform in platforms},
    }
    npm_pack(work, out, fields)


def pack_build(build: Path, platform: str, work: Path, out: Path) -> str:
    """Returns the version."""
    run("cpack", "-B", work, cwd=build)
    (tarball,) = work.glob("*.tar.gz")
    version = tarball.name.removeprefix(f"{NAME}-").split("-")[0]
    for package in (tarball, *work.glob("*.deb")):
        shutil.copy(package, out)
    pack_programs(tarball, platform, version, work / "programs", out)
    return version


def pack(builds: dict[str, str], out: Path) -> None:
    out.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(os.cpu_count()) as pool:
        work = Path(name)
        jobs = [
            pool.submit(pack_build, Path(build), platform, work / platform, out)
            for platform, build in builds.items()
        ]
        (version,) = {job.result() for job in jobs}
        pack_commands(list(builds), version, work / "commands", out)
    sums = [
        f"{hashlib.sha256(package.read_bytes()).hexdigest()}  {package.name}\n"
        for package in sorted(out.iterdir())
    ]
    (out / "SHA256SUMS").write_text("".join(sums))


if __name__ == "__main__":
    pack(dict(word.split("=", 1) for word in sys.argv[2:]), Path(sys.argv[1]).resolve())
