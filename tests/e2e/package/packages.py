"""What ./dev dist has made, and the lines of docs/install.md that install it."""

import io
import re
import tarfile
from pathlib import Path

from support import ROOT, succeed

PACKAGES = ROOT / "build-dist/packages"
PROGRAMS = ("policyc", "policy-guard", "policy-launch")
BINARIES = [f"bin/{program}" for program in PROGRAMS]
BINARIES += ["lib/policy-guard/blank-guard", "lib/policy-guard/blank-launcher"]
UNAME = {
    "linux-x64": "Linux-x86_64",
    "linux-arm64": "Linux-aarch64",
    "darwin-x64": "Darwin-x86_64",
    "darwin-arm64": "Darwin-arm64",
}
DEBIAN = {"linux-x64": "amd64", "linux-arm64": "arm64"}


def package(pattern):
    (path,) = PACKAGES.glob(pattern)
    return path


def tarball(platform):
    return package(f"*-{UNAME[platform]}.tar.gz")


def deb(platform):
    return package(f"*_{DEBIAN[platform]}.deb")


def npm_package(platform=None):
    return package(f"policy-guard-{platform}-*.tgz" if platform else "policy-guard-[0-9]*.tgz")


def files_in(path):
    """Each file's bytes and whether it is executable, by its path below the prefix."""
    packed = path.read_bytes()
    if path.suffix == ".deb":
        packed = succeed("dpkg-deb", "--fsys-tarfile", path, stdin=b"")
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        return {
            "/".join(Path(file.name).parts[1:]): (archive.extractfile(file).read(), file.mode & 1)
            for file in archive
            if not file.isdir()
        }


def documented(way, platform="linux-x64"):
    """The line for that way of installing, with the names that a reader would put in."""
    page = (ROOT / "docs/install.md").read_text()
    line = re.search(rf"^\| {way} \| `(.*?)`", page, re.MULTILINE)[1]
    for names in (UNAME, DEBIAN):
        line = line.replace(names["linux-x64"], names[platform])
    return line.replace("linux-x64", platform)
