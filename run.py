"""Set up `.venv` if needed, then start Webst or test it. Needs nothing but Python 3.11.

python3 run.py [ARGUMENTS]        the `webst` command; with no arguments, the dashboard
python3 run.py test [ARGUMENTS]   the tests
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(requirements: Path) -> None:
    digest = hashlib.sha256(requirements.read_bytes() + (ROOT / "pyproject.toml").read_bytes())
    stamp = VENV / f"{requirements.stem}.installed"
    wanted = f"{digest.hexdigest()} {ROOT}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing {requirements.name} into .venv. This happens once.", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-r", str(requirements), "-e", str(ROOT)], stdout=sys.stderr):
        sys.exit("The installation failed. Check the network, and run this again.")
    stamp.write_text(wanted)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Webst needs Python 3.11 or later.")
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
