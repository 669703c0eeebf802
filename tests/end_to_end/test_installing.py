"""The pins have wheels on each platform that the README names, and run.py says why others fail."""

import os
import shutil
import subprocess
import sys

import pytest

from benchmarks.servers import free_port
from tests.support.helpers import ROOT

PYTHON = (ROOT / ".python-version").read_text().strip()
PLATFORMS = [
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
]


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.real
def test_the_pins_have_wheels(tmp_path, platform):
    command = [sys.executable, "-m", "uv", "pip", "install", "--dry-run", "--target", tmp_path]
    command += ["--only-binary=:all:", "-r", ROOT / "requirements.txt"]
    command += ["--python-version", PYTHON, "--python-platform", platform]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_python_that_is_not_installed_is_asked_for(tmp_path):
    for name in ("run.py", "pyproject.toml", "requirements.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / ".python-version").write_text("3.99")
    done = subprocess.run([sys.executable, tmp_path / "run.py"], capture_output=True, text=True)
    assert done.returncode == 1 and "Install Python 3.99 beside it" in done.stderr
    assert not (tmp_path / ".venv").exists()


@pytest.mark.real
def test_a_missing_wheel_is_told_from_a_missing_network(tmp_path):
    def failure(index):
        settings = {"PIP_INDEX_URL": index, "PIP_RETRIES": "1", "PIP_CONFIG_FILE": os.devnull}
        others = {name: value for name, value in os.environ.items() if "PIP_" not in name}
        command = [sys.executable, tmp_path / "run.py"]
        done = subprocess.run(command, env=others | settings, capture_output=True, text=True)
        assert done.returncode == 1
        return done.stderr

    for name in ("run.py", "pyproject.toml", ".python-version"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "requirements.txt").write_text("engine==1.0 ; python_version > '3'")
    (listing := tmp_path / "index" / "engine").mkdir(parents=True)
    files = ("engine-1.0-cp27-cp27m-win32.whl", "engine-1.0.tar.gz")
    (listing / "index.html").write_text("".join(f'<a href="{f}">{f}</a>' for f in files))
    said = failure(listing.parent.as_uri())
    assert "no build of engine==1.0 for Python 3." in said and "network" not in said
    said = failure(f"http://127.0.0.1:{free_port()}/")
    assert "Check the network" in said and "no build" not in said
