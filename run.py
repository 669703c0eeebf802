"""Set up `.venv` if needed, then start Webst or test it. Needs nothing but Python.

python3 run.py [ARGUMENTS]        the `webst` command; with no arguments, the dashboard
python3 run.py test [ARGUMENTS]   the quick tests; with --all, every test
"""

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

VERSION = (ROOT / ".python-version").read_text().strip()
PLATFORMS = f"""Webst runs with Python {VERSION} on:
  Linux (x86-64 or Arm, glibc 2.28 or later)
  Windows (on Arm, install the x64 Python)
  macOS 14 or later, on Apple silicon"""


def cause_of_failure(output: str) -> str:
    # pip also says "No matching distribution" when it is offline, so the network comes first.
    if re.search("Retrying|Could not fetch URL|timed out|Connection", output):
        return "The package index could not be reached. Check the network, and run this again."
    if missing := re.search(r"No matching distribution found for ([^\s;]+)", output):
        here = f"Python {VERSION} on {sysconfig.get_platform()}"
        return f"The package index has no build of {missing[1]} for {here}.\n{PLATFORMS}"
    return "The installation failed, for the reason that pip gives above."


def is_right_version(python: list[str]) -> bool:
    if not shutil.which(python[0]):
        return False
    done = subprocess.run([*python, "--version"], cwd=ROOT, capture_output=True, text=True)
    return done.stdout.startswith(f"Python {VERSION}.")


def find_python() -> list[str]:
    """This script may be started with any Python, but `.venv` needs the one that Webst runs on."""
    for python in ([sys.executable], [f"python{VERSION}"], ["py", f"-{VERSION}"]):
        if is_right_version(python):
            return python
    sys.exit(
        f"This is Python {platform.python_version()}. Install Python {VERSION} beside it, and run "
        f"this again.\n{PLATFORMS}"
    )


def pip_install(*arguments: str) -> None:
    command = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    done = subprocess.run([*command, *arguments], capture_output=True, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"{done.stderr}\n{cause_of_failure(done.stderr)}")


def install(requirements: Path) -> None:
    digest = hashlib.sha256(requirements.read_bytes() + (ROOT / "pyproject.toml").read_bytes())
    stamp = VENV / f"{requirements.stem}.installed"
    wanted = f"{digest.hexdigest()} {ROOT}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    if not is_right_version([str(PYTHON)]):
        subprocess.run([*find_python(), "-m", "venv", "--clear", VENV], check=True)
    print(f"Installing {requirements.name} into .venv. This happens once.", file=sys.stderr)
    # Compiling would fail slowly, and hide the cause. odfpy, for the tests, is plain Python.
    pip_install("--only-binary=:all:", "--no-binary=odfpy", "-r", str(requirements))
    pip_install("--no-deps", "-e", str(ROOT))
    stamp.write_text(wanted)


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["test"]:
        install(ROOT / "requirements-dev.txt")
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *arguments[1:]]
    else:
        install(ROOT / "requirements.txt")
        command = [str(PYTHON), "-P", "-m", "webst_core", *arguments]
    if os.name == "nt":  # where exec would return to the prompt at once
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
