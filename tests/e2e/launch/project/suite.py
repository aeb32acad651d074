"""A project's own tests, run by the agent in the sandbox. Each needs one thing of it."""

import concurrent.futures
import multiprocessing
import os
import pty
import socket
import subprocess
import tempfile
import threading
import unittest
import urllib.request
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

NODE_SERVER = """
const server = require("http").createServer((_, reply) => reply.end("42")).listen(0, async () => {
  require("os").networkInterfaces();
  console.log(await (await fetch(`http://localhost:${server.address().port}`)).text());
  process.exit();
});
"""


def shell(script, folder="."):
    return subprocess.check_output(["sh", "-ec", script], cwd=folder, text=True).strip()


class Needs(unittest.TestCase):
    def test_a_server_on_any_port_and_on_a_usual_one(self):
        for port in (0, 5432):
            with HTTPServer(("127.0.0.1", port), SimpleHTTPRequestHandler) as server:
                threading.Thread(target=server.handle_request).start()
                with urllib.request.urlopen(f"http://localhost:{server.server_port}/a.txt") as got:
                    self.assertEqual(got.status, 200)

    def test_a_node_server(self):
        self.assertEqual(subprocess.check_output(["node", "-e", NODE_SERVER]), b"42\n")

    def test_unix_sockets(self):
        for path in ("/tmp/suite.socket", str(Path("suite.socket").resolve())):
            with socket.socket(socket.AF_UNIX) as server, socket.socket(socket.AF_UNIX) as client:
                server.bind(path)
                server.listen()
                self.assertEqual(client.connect_ex(path), 0)
            Path(path).unlink()

    def test_shared_memory(self):
        with concurrent.futures.ProcessPoolExecutor(1) as pool:
            self.assertEqual(pool.submit(abs, -42).result(), 42)
        with multiprocessing.Manager() as manager:
            self.assertEqual(manager.list([42])[0], 42)

    def test_a_pseudo_terminal(self):
        self.assertTrue(os.isatty(pty.openpty()[1]))

    def test_temporary_and_nested_repositories(self):
        script = """git init -q -b trunk a; cd a; echo 1 >f; git add f; git commit -qm One
                    git clone -q . ../b; cd ../b; git log --format=%s"""
        for parent in ("/tmp", "."):
            with tempfile.TemporaryDirectory(dir=parent) as folder:
                self.assertEqual(shell(script, folder), "One")

    def test_the_installed_package(self):
        self.assertEqual(shell("node -p 'require(\"@scope/tiny\")'"), "42")


if __name__ == "__main__":
    unittest.main()
