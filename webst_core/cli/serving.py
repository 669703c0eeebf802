"""Starting the dashboard."""

import os
import subprocess
import sys
from typing import NoReturn

from webst_core.environment import PACKAGE


def start_dashboard(port: int | None) -> NoReturn:
    installed = PACKAGE / "_app" / "app.py"
    app = installed if installed.exists() else PACKAGE.parent / "app.py"
    # Flags beat every config file and variable. -P keeps the working folder out of imports.
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(app)]
    command += ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    command += [f"--server.port={port}"] if port else []
    if os.name == "nt":  # where exec would return to the prompt at once
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)
