"""A chat endpoint on loopback, and recordings for it to replay."""

import gzip
import json
import threading
from collections import defaultdict
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self

Json = dict[str, Any]


def completion(content: str, finish_reason: str = "stop", **usage: int) -> Json:
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    return {"choices": [choice], "usage": usage or None}


class ChatServer(ThreadingHTTPServer):
    """`answer` turns the data of a request into the object to reply with."""

    def __init__(self, answer: Callable[[Json, Json], Json]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.answer = f"http://127.0.0.1:{self.server_port}/v1", answer

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def reply_to(self, request: Json, headers: Any) -> tuple[int, dict[str, str], object]:
        data = json.loads(request["messages"][-1]["content"])
        return 200, {}, completion(json.dumps(self.answer(data, request)))


class _Handler(BaseHTTPRequestHandler):
    server: ChatServer

    def do_GET(self) -> None:
        self._send(200, {}, {"data": [{"id": "large"}, {"id": "small"}]})

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._send(*self.server.reply_to(request, self.headers))

    def _send(self, status: int, headers: dict[str, str], body: object) -> None:
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_: Any) -> None:
        pass


class Recording:
    """It never invents a reply. An unrecorded text gets no label, and no text is written twice."""

    def __init__(self, folder: Path, written: str = "written") -> None:
        self.labels = {row["text"]: row["label"] for row in _rows(folder / "labels.jsonl.gz")}
        self.unrecorded = 0
        self._unused: dict[str, list[str]] = defaultdict(list)
        for row in _rows(folder / f"{written}.jsonl.gz"):
            self._unused[row["label"]].append(row["text"])
        self._lock = threading.Lock()

    def __call__(self, data: Json, request: Json) -> Json:
        if "texts" in data:
            self.unrecorded += sum(text not in self.labels for text in data["texts"].values())
            return {number: self.labels.get(text) for number, text in data["texts"].items()}
        count = wanted_by(request)
        with self._lock:
            unused = self._unused[data["class"]]
            texts, unused[:] = unused[:count], unused[count:]
        return {"texts": texts}


def wanted_by(request: Json) -> int:
    """How many texts a request for writing asks for."""
    return int(request["messages"][0]["content"].partition("Write ")[2].split()[0])


def _rows(path: Path) -> list[Json]:
    with gzip.open(path) as lines:
        return list(map(json.loads, lines))
