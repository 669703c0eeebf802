"""A team's server and a real OpenID Connect provider, both on loopback."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import requests
from filelock import FileLock

DOMAIN, OPERATOR = "team.test", "operator@team.test"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def serving(
    command: Sequence[Any], port: int, log: Path, **options: Any
) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("ab") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, **options)
    try:
        deadline = time.monotonic() + 120
        while not _listens(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start: {log.read_text()}")
            time.sleep(0.05)
        yield process
    finally:
        process.kill()
        process.wait()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def provider(folder: Path) -> Iterator[str]:
    """oidc-provider-mock, in an environment of its own because it needs an older Authlib."""
    venv, port = folder / "provider", free_port()
    uv, program = [sys.executable, "-m", "uv", "--quiet"], venv / "bin" / "oidc-provider-mock"
    with FileLock(folder / "provider.lock"):
        if not program.exists():
            subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, venv], check=True)
            packages = ["oidc-provider-mock==0.3.4", "authlib<1.7"]
            subprocess.run([*uv, "pip", "install", "--python", venv, *packages], check=True)
    with serving([program, "-p", str(port)], port, folder / "provider.log"):
        yield f"http://127.0.0.1:{port}"


class TeamServer:
    """`variables` is the environment that the server has, and that its commands need."""

    def __init__(self, issuer: str, home: Path, **settings: str) -> None:
        self.issuer, self.port, self.log = issuer, free_port(), home.parent / "server.log"
        self.url = f"http://127.0.0.1:{self.port}"
        self.variables = {
            "WEBST_HOME": str(home),
            "WEBST_PUBLIC_URL": self.url,
            "WEBST_OIDC_ISSUER": issuer,
            "WEBST_OIDC_CLIENT_ID": "webst",
            "WEBST_OIDC_CLIENT_SECRET": "only-for-loopback",
            "WEBST_ALLOW": DOMAIN,
            "WEBST_OPERATORS": OPERATOR,
        } | settings
        self._running = ExitStack()

    def start(self) -> None:
        command = [sys.executable, "-m", "webst_core", "serve", "--port", str(self.port)]
        server = serving(command, self.port, self.log, env=os.environ | self.variables)
        self.process = self._running.enter_context(server)

    def kill(self) -> None:
        self._running.close()

    def register(self, address: str, verified: bool = True) -> None:
        claims = {"email": address, "email_verified": verified}
        requests.put(f"{self.issuer}/users/{address}", json=claims, timeout=30).raise_for_status()

    def sign_in(
        self, address: str, path: str = "/", verified: bool = True
    ) -> tuple[requests.Session, requests.Response]:
        self.register(address, verified)
        session = requests.Session()
        form = session.get(self.url + path, timeout=60)
        return session, session.post(form.url, data={"sub": address}, timeout=60)
