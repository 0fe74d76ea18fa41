"""Starts the dashboard's server."""

import os
from pathlib import Path

WORKSPACE_VARIABLE = "KNOWNFOR_WORKSPACE"


def serve(workspace: Path, port: int | None, browser: bool) -> None:
    from streamlit.web import cli

    os.environ[WORKSPACE_VARIABLE] = os.fspath(workspace)
    # The configuration beside app.py says the same, but only flags outrank a user's STREAMLIT_* variables.
    flags = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    flags += [f"--server.port={port}"] if port else []
    flags += [] if browser else ["--server.headless=true"]
    cli.main(["run", os.fspath(Path(__file__).with_name("app.py")), *flags], prog_name="knownfor")
