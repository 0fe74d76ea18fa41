import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlparse

import psutil
import pytest

from knownfor import Workspace
from knownfor.synthetic.sample import sample_files, warm_up_job

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A folder with the project's wheel installed in it, which goes before the checkout on the path."""
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder, ROOT], check=True
    )
    return folder


@pytest.fixture
def study(tmp_path):
    """The server's own workspace, filled with the sample's files."""
    workspace = Workspace(tmp_path / "study")
    workspace.import_data(sample_files())
    return workspace


@pytest.fixture
def server(installed, tmp_path, request):
    """The dashboard on an empty workspace, started from an unrelated folder; gives its port."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [installed / "bin" / "knownfor", "serve", "-w", "study", "--port", str(port), "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(installed)}) as process:
        while process.poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.1)
        process.port = port
        if request.node.get_closest_marker("first_start") is None:  # The warm-up would only take a core from the test.
            warm_up_job().cancel()
        yield process
        for worker in psutil.Process(process.pid).children():
            worker.kill()
        process.terminate()


@pytest.fixture
def page(server):
    """A tab. The test fails if any tab beside it, or itself, asks for anything outside or shows a traceback."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=180_000)
    requested = []
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        window = browser.new_context(
            base_url=f"http://127.0.0.1:{server.port}", viewport={"width": 1400, "height": 1000}
        )
        window.set_default_timeout(180_000)
        window.on("request", lambda request: requested.append(urlparse(request.url)))
        window.route(lambda url: urlparse(url).hostname != "127.0.0.1", lambda route: route.abort())
        yield window.new_page()
        assert [fault for tab in window.pages for fault in tab.get_by_test_id("stException").all_inner_texts()] == []
        browser.close()
    assert {url.hostname for url in requested if url.scheme.startswith("http")} == {"127.0.0.1"}
