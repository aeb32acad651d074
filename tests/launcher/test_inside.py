"""What starts an agent on the private loopback, here on the test's own."""

import json
import sys
import threading
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support import LAUNCH, environment, run, succeed

# Prints the status, the wait and the length of the reply for each path, over one client.
CLIENT = """
import http.client, sys, urllib.parse
url = urllib.parse.urlsplit(sys.argv[1].removeprefix("url="))
client = http.client.HTTPConnection(url.netloc)
for path in sys.argv[2:]:
    client.request("POST", f"{url.path}/{path}", b"x" * 200_000)
    reply = client.getresponse()
    print(reply.status, reply.headers["retry-after"], len(reply.read()))
"""


class Route(BaseHTTPRequestHandler):
    """Echoes the body, with the status and the wait that the path names."""

    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        status, _, wait = self.path.removeprefix("/route/v1/").partition(",")
        self.send_response(int(status))
        if wait:
            self.send_header("retry-after", wait)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


class Inside(unittest.TestCase):
    def test_passing_failures_get_waits_that_grow(self):
        route = ThreadingHTTPServer(("127.0.0.1", 0), Route)
        threading.Thread(target=route.serve_forever, args=[0.05]).start()
        self.addCleanup(route.server_close)
        self.addCleanup(route.shutdown)
        waits = [
            ("429", 1), ("500", 2), ("529,1", 4), ("429,30", 30), ("503", 16), ("503", 32),
            *[("503", 60)] * 64, ("503", 900), ("400", None), ("429", 1), ("200", None),
        ]  # fmt: skip
        env = environment(
            POLICY_LAUNCH="{}", MY_BASE_URL=f"http://127.0.0.1:{route.server_port}/route"
        )
        words = [sys.executable, "-c", CLIENT, "url=$MY_BASE_URL/v1", *(path for path, _ in waits)]
        self.assertEqual(
            succeed(LAUNCH, "--inside", *words, env=env).splitlines(),
            [f"{path[:3]} {wait} 200000" for path, wait in waits],
        )

    def test_other_words_and_the_status_pass_as_they_are(self):
        words = ["$HOME", "$UNSET_BASE_URL", "$", "--help"]
        script = "import json, sys; print(json.dumps(sys.argv[1:])); sys.exit(7)"
        env = environment(POLICY_LAUNCH="{}")
        done = run(LAUNCH, "--inside", sys.executable, "-c", script, *words, env=env)
        self.assertEqual((done.returncode, json.loads(done.stdout)), (7, words))

    def test_outside_a_sandbox_it_runs_nothing(self):
        done = run(LAUNCH, "--inside", "/bin/echo", "ran")
        self.assertEqual((done.returncode, done.stdout), (2, ""))
