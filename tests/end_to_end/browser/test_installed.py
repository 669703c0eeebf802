"""The packaged product, installed outside the checkout."""

import shutil
import subprocess
import sys

import pytest

from tests.support.helpers import ROOT


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


def wheel(folder):
    uv("build", "--out-dir", folder / "dist", ROOT)  # by way of the source archive
    return next((folder / "dist").glob("*.whl"))


def git_url(folder):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("needs git and a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("package, example", [(wheel, "in English"), (git_url, "en español")])
def test_an_installed_copy_runs_the_example(dashboard, tmp_path, package, example):
    scripts = tmp_path / "venv" / "bin"
    uv("venv", "--python", sys.executable, scripts.parent)
    pins = ROOT / "requirements.txt"
    uv("pip", "install", "--python", scripts / "python", "-c", pins, package(tmp_path))
    dashboard.page.set_default_timeout(90_000)  # the first page compiles every library
    dashboard.start([scripts / "webst"])
    dashboard.press(example)
    dashboard.press("Run all steps")
    dashboard.sees("Download the report")
    dashboard.sees("This run used words alone")  # the model hub is out of reach here
    dashboard.go("Use")
    assert dashboard.download("Download model.webst").stat().st_size > 0
