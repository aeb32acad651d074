"""An npm registry on loopback that holds our packages, as a team's own would."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from packages import PACKAGES

from support import succeed


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = self.server.pages.get(self.path)
        if body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Registry(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.asked = {}, []
        for path in PACKAGES.glob("*.tgz"):
            manifest = json.loads(succeed("tar", "-xOf", path, "package/package.json"))
            name, version = manifest["name"], manifest["version"]
            manifest["dist"] = {"tarball": f"{self.url}/{path.name}"}
            index = {"name": name, "dist-tags": {"latest": version}}
            self.pages[f"/{name}"] = json.dumps(index | {"versions": {version: manifest}}).encode()
            self.pages[f"/{path.name}"] = path.read_bytes()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
