"""Makes the manual's pictures in docs/images, from the sample. It needs the `dev` extra and Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Page, expect, sync_playwright

from knownfor.synthetic.sample import warm_up_job

IMAGES = Path(__file__).parents[1] / "docs" / "images"
WIDTH = 1400
_HOST = "127.0.0.1"
_PATIENCE_MILLISECONDS = 600_000
_DRAWING_MILLISECONDS = 3000
"""A chart draws after the page has settled, and nothing says when it has finished."""


class Picture(NamedTuple):
    name: str
    path: str
    height: int
    last_text: str
    """It appears only when the page has its results."""


PICTURES = [
    Picture("overview", "/", 1120, "Open the account"),
    Picture("atlas", "/atlas?view=Side+by+side&topic1=food&topic2=celebs", 790, "City names are from"),
    Picture("account", "/account", 1450, "Whom it should add"),
    Picture("biaswatch", "/biaswatch", 1130, "To repeat it"),
]


@contextmanager
def serving(workspace: str) -> Iterator[str]:
    """Gives the address of a dashboard on this workspace."""
    with socket.socket() as probe:
        probe.bind((_HOST, 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-c", "from knownfor.cli import main; main()"]
    with subprocess.Popen([*command, "serve", "-w", workspace, "--port", str(port), "--no-browser"]) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection((_HOST, port)):
                    break
                time.sleep(0.1)
            yield f"http://{_HOST}:{port}"
        finally:
            server.terminate()


def wait_until_drawn(page: Page, last_text: str) -> None:
    expect(page.get_by_text(last_text).first).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    page.wait_for_timeout(_DRAWING_MILLISECONDS)
    expect(page.get_by_test_id("stException")).to_have_count(0, timeout=1000)


def take_pictures(address: str) -> None:
    expect.set_options(timeout=_PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(base_url=address, color_scheme="light")
        for picture in PICTURES:
            page.set_viewport_size({"width": WIDTH, "height": picture.height})
            page.goto(picture.path)
            wait_until_drawn(page, picture.last_text)
            page.screenshot(path=IMAGES / f"{picture.name}.png")
            print(f"Wrote {picture.name}.png")
        browser.close()


def main() -> None:
    # A data folder of its own keeps the analyst's workspaces and runs out of the pictures.
    with tempfile.TemporaryDirectory() as home:
        os.environ["KNOWNFOR_HOME"] = home
        with serving(str(Path(home) / "workspace")) as address:
            warm_up_job().cancel()  # Its note would be in the pictures, and each page fits what it needs.
            take_pictures(address)


if __name__ == "__main__":
    main()
