"""Starts the dashboard's server."""

import os
from contextlib import suppress
from pathlib import Path

from knownfor.core.errors import WorkspaceError
from knownfor.synthetic.sample import warm_up_job

WORKSPACE_VARIABLE = "KNOWNFOR_WORKSPACE"


def serve(workspace: Path, port: int | None, browser: bool) -> None:
    from streamlit.web import cli

    stop_address_lookups()
    warm_up = warm_up_job()
    with suppress(OSError, WorkspaceError):  # Without it, each kernel is compiled when it is first needed.
        if not (status := warm_up.status()) or status.state != "finished":
            warm_up.start()
    os.environ[WORKSPACE_VARIABLE] = os.fspath(workspace)
    # The configuration beside app.py says the same, but only flags outrank a user's STREAMLIT_* variables.
    flags = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    flags += [f"--server.port={port}"] if port else []
    flags += [] if browser else ["--server.headless=true"]
    cli.main(["run", os.fspath(Path(__file__).with_name("app.py")), *flags], prog_name="knownfor")


def stop_address_lookups() -> None:
    """When a page of another site tries to connect, Streamlit asks an outside service for this machine's address.

    It has no setting against that. A server on loopback has no such address, so there is nothing to find.
    """
    from streamlit import net_util

    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)
