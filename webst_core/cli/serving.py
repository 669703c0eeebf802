"""Starting the dashboard, or serving one model."""

import os
import socket
import subprocess
import sys
from contextlib import suppress
from typing import Annotated

from typer import Option

from webst_core.cli import options
from webst_core.cli.inputs import NO_LOOK_UP, sources_of
from webst_core.cli.output import print_lines, print_progress, progress_bars
from webst_core.errors import InputError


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


def api(
    model: options.SavedModel,
    port: Annotated[int, Option(min=1, max=65535)] = 8000,
    host: Annotated[
        str, Option(help="The address to listen on. Any but loopback needs WEBST_API_TOKEN.")
    ] = "127.0.0.1",
    threshold: options.Threshold = None,
    encoder: options.MovedEncoder = None,
    source: options.LookUpSource = None,
) -> None:
    """Serve a model over HTTP: POST /classify takes {"texts": […]}."""
    import uvicorn

    from webst_core.environment import environment
    from webst_core.hosting.api import api_for, check_address
    from webst_core.model.file import load_model
    from webst_core.pipeline.classifying import Searching, classify

    token = environment().api_token.get_secret_value().strip()
    check_address(host, token)
    loaded = load_model(model, encoder)
    if threshold is not None:
        loaded = loaded.with_threshold(threshold)
    sources = sources_of(source, loaded.description.language)
    if bool(sources) != loaded.description.searches:
        print_progress(NO_LOOK_UP if not sources else "This model looks nothing up.")
    with progress_bars() as emit:  # so that it is ready once it answers its health check
        list(classify(loaded, ["A first text"], emit))
    searching = Searching(sources) if sources and loaded.description.searches else None
    try:
        listener = socket.create_server((host, port), family=socket.getaddrinfo(host, port)[0][0])
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    print_progress(f"Serving {model.name} at http://{host}:{port}. Ctrl-C stops it.")
    config = uvicorn.Config(
        api_for(loaded, token, searching), access_log=False, log_level="warning"
    )
    # uvicorn finishes the requests under way, and then raises the signal again.
    with suppress(KeyboardInterrupt, SystemExit):
        uvicorn.Server(config).run([listener])
