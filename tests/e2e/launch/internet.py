"""The providers' and registries' real names, served over TLS by mocks on this namespace's loopback.

`isolated` has made the network and the mounts private, so the names and the CA reach nothing else.
"""

import atexit
import base64
import functools
import hashlib
import io
import json
import ssl
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from launcher.account import open_folder
from support import succeed, write

PROVIDERS = "127.0.9.1"
REGISTRIES = "127.0.9.2"
NAMES = {
    PROVIDERS: ["api.anthropic.com", "api.openai.com"],
    REGISTRIES: ["registry.npmjs.org", "pypi.org", "files.pythonhosted.org"],
}
WHEEL = "tiny-1.0-py3-none-any.whl"


@functools.cache
def tls_context():
    folder = open_folder(atexit.register)
    names = ",".join(f"DNS:{name}" for names in NAMES.values() for name in names)
    new = ("openssl", "req", "-x509", "-nodes", "-newkey=ec", "-pkeyopt=ec_paramgen_curve:P-256")
    succeed(*new, "-subj", "/CN=Test CA", "-keyout", "ca.key", "-out", "ca.pem", cwd=folder)
    succeed(
        *new,
        *("-subj", "/CN=mock", "-CA", "ca.pem", "-CAkey", "ca.key"),
        *("-addext", f"subjectAltName={names}", "-addext", "basicConstraints=CA:FALSE"),
        *("-keyout", "mock.key", "-out", "mock.pem"),
        cwd=folder,
    )
    hosts = "".join(f"{address} {' '.join(names)}\n" for address, names in NAMES.items())
    for system, added in (
        (Path("/etc/hosts"), hosts),
        (Path("/etc/ssl/certs/ca-certificates.crt"), (folder / "ca.pem").read_text()),
    ):
        longer = write(folder / system.name, f"{system.read_text()}\n{added}", 0o644)
        succeed("mount", "--bind", longer, system)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "mock.pem", folder / "mock.key")
    return context


def npm_tarball(name):
    packed = io.BytesIO()
    files = {
        "package.json": json.dumps({"name": name, "version": "1.0.0"}),
        "index.js": "module.exports = 42;",
    }
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for path, text in files.items():
            entry = tarfile.TarInfo(f"package/{path}")
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


def wheel():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("tiny.py", "ANSWER = 42\n")
        for name, text in {
            "METADATA": "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "RECORD": "",
        }.items():
            archive.writestr(f"tiny-1.0.dist-info/{name}", text)
    return packed.getvalue()


@functools.cache
def pages():
    name, path = "@scope/tiny", "/@scope/tiny/-/tiny-1.0.0.tgz"
    tarball = npm_tarball(name)
    dist = {
        "tarball": f"https://registry.npmjs.org{path}",
        "integrity": f"sha512-{base64.b64encode(hashlib.sha512(tarball).digest()).decode()}",
    }
    versions = {"1.0.0": {"name": name, "version": "1.0.0", "dist": dist}}
    packument = {"name": name, "dist-tags": {"latest": "1.0.0"}, "versions": versions}
    link = f'<!DOCTYPE html><a href="https://files.pythonhosted.org/{WHEEL}">{WHEEL}</a>'
    return {
        f"/{name}": ("application/json", json.dumps(packument).encode()),
        path: ("application/octet-stream", tarball),
        "/simple/tiny/": ("text/html", link.encode()),
        f"/{WHEEL}": ("application/octet-stream", wheel()),
    }


class Pages(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.server.requests.append((self.command, self.path))
        kind, body = pages().get(self.path, ("text/plain", b""))
        self.send_response(200 if body else 404)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_PUT = do_GET  # noqa: N815


class Site(ThreadingHTTPServer):
    """Serves one npm and one PyPI package, and keeps each request's method and path."""

    def __init__(self, address, port):
        super().__init__((address, port), Pages)
        self.requests = []
        if port == 443:
            self.socket = tls_context().wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()
