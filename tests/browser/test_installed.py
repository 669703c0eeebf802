"""The packaged product, installed outside the checkout."""

import shutil
import subprocess
import sys

import pytest

from tests.helpers import EXAMPLE, ROOT
from webst_core import load_model


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


def installed(package, folder):
    """The command's path."""
    scripts = folder / "venv" / "bin"
    uv("venv", "--python", sys.executable, scripts.parent)
    uv("pip", "install", "--python", scripts / "python", "-c", ROOT / "requirements.txt", package)
    return scripts / "webst"


def test_an_installed_wheel_runs_an_example(dashboard, tmp_path):
    uv("build", "--out-dir", tmp_path / "dist", ROOT)  # by way of the source archive
    dashboard.start([installed(next((tmp_path / "dist").glob("*.whl")), tmp_path)])
    dashboard.press("en español")
    dashboard.press("Run all steps")
    dashboard.sees("Download the report")
    dashboard.sees("This run used words alone")  # the model hub is out of reach here
    dashboard.go("Use")
    assert dashboard.download("Download model.webst").stat().st_size > 0


def test_a_copy_installed_from_git_trains(tmp_path):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("needs git and a git checkout")
    command = [installed(f"git+{ROOT.as_uri()}", tmp_path), "train", EXAMPLE.examples]
    subprocess.run([*command, "--source", "example:en", "--out", "m"], cwd=tmp_path, check=True)
    assert load_model(tmp_path / "m").card.snippets > 0
