"""Starting the dashboard."""

import os
import subprocess
import sys
from typing import Annotated

from typer import Option

from webst_core.cli.output import print_lines


def serve(
    port: Annotated[int | None, Option(min=1, max=65535, help="8501 by default.")] = None,
    host: Annotated[
        str, Option(help="The address to listen on. Any but loopback needs sign-in or --demo.")
    ] = "127.0.0.1",
    demo: Annotated[
        bool, Option("--demo", help="Let anyone in, to small, private and temporary projects.")
    ] = False,
    check: Annotated[
        bool, Option("--check", help="Test the settings and the sign-in provider, and exit.")
    ] = False,
) -> None:
    """Start the dashboard, by default on this machine only."""
    from webst_core.environment import PACKAGE, environment
    from webst_core.hosting.setup import allowed_hosts, check_setup
    from webst_core.tables.limits import max_file_bytes

    if demo:
        os.environ["WEBST_DEMO"] = "1"
    if check:
        from webst_core.hosting.checking import check_server

        for line in check_server(host):
            print_lines(line)
        return
    check_setup(host)
    installed = PACKAGE / "_app" / "app.py"
    app = installed if installed.exists() else PACKAGE.parent / "app.py"
    # Flags beat every config file and variable. -P keeps the working folder out of imports.
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(app)]
    command += [f"--server.address={host}", "--browser.gatherUsageStats=false"]
    command += [f"--server.maxUploadSize={max_file_bytes() // 1024**2}"]
    command += [f"--server.allowedHosts={name}" for name in allowed_hosts()]
    command += [f"--server.port={port}"] if port else []
    if environment().shared:
        # With an address to show, it asks no outside service for one.
        command += ["--server.headless=true", "--client.showErrorDetails=none"]
        command += [f"--browser.serverAddress={allowed_hosts()[-1].replace('*', 'localhost')}"]
    if os.name == "nt":  # where exec would return to the prompt at once
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)
