"""A model hub on loopback, with as much of Hugging Face's protocol as a download uses."""

import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMIT = "c0ffee" * 6 + "abcd"


class FakeHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.models, self.token, self.status = {}, None, 200
        self.paths, self.downloaded = [], []
        self.xet_host = self.large_files_host = None  # where the weights are said to be

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.wfile.write(self._send_headers())

    def do_HEAD(self):
        self._send_headers()

    def _send_headers(self):
        status, body = self._answer(self.server)
        hub, is_large = self.server, self.path.endswith(".safetensors")
        self.send_response(302 if is_large and hub.large_files_host else status)
        if is_large and hub.large_files_host:
            self.send_header("Location", hub.large_files_host)
            self.send_header("X-Linked-Size", len(body))
        if is_large and hub.xet_host:
            self.send_header("X-Xet-Hash", "ab" * 32)
            self.send_header("X-Xet-Refresh-Route", f"{hub.xet_host}/token")
        self.send_header("Content-Length", len(body))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        return body

    def _answer(self, hub):
        hub.paths.append(self.path)
        if hub.token and self.headers["Authorization"] != f"Bearer {hub.token}":
            return 401, b""
        if hub.status != 200:
            return hub.status, b""
        if (name := self.path.removeprefix("/api/models/")) in hub.models:
            files = [{"rfilename": file} for file in hub.models[name]]
            return 200, json.dumps({"id": name, "sha": COMMIT, "siblings": files}).encode()
        if found := re.fullmatch(f"/(.+)/resolve/{COMMIT}/(.+)", self.path):
            name, file = found.groups()
            hub.downloaded.append(file)
            return 200, hub.models[name][file]
        return 404, b""

    def log_message(self, *_):
        pass
