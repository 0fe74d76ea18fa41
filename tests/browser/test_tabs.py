"""Real tabs beside the command line and a notebook."""

import os
import subprocess

import pytest

from builders import listings
from clicking import expect
from knownfor import Workspace

pytestmark = pytest.mark.browser


def test_two_tabs_a_command_and_a_notebook_import_at_once_and_all_see_everything(page, write, installed, tmp_path):
    workspace = Workspace(tmp_path / "study")
    workspace.import_data(listings(("first", "shared")))
    files = [write(f"{name}.csv", f"curator_id,member_id\n{name},shared\n{name},{name}-own\n") for name in "abc"]
    tabs = [page, page.context.new_page()]
    for tab, file in zip(tabs, files, strict=False):
        tab.goto("/data")
        tab.get_by_label("Or the path of a file or folder").fill(str(file))
        tab.keyboard.press("Enter")
        expect(tab.get_by_text(file.name).first).to_be_attached()

    words = [installed / "bin" / "knownfor", "import", files[2], "-w", workspace.folder]
    with subprocess.Popen(words, env=os.environ | {"PYTHONPATH": str(installed)}) as typed:
        for tab in tabs:
            tab.get_by_role("button", name="Import", exact=True).click()
        workspace.import_data(listings(("notebook", "shared")))
    for tab in tabs:
        expect(tab.get_by_text("Loaded 2 new rows")).to_be_visible()
    assert (typed.returncode, workspace.info()["listings"]) == (0, 8)

    for tab in tabs:
        tab.goto("/account?id=shared")
    for tab in tabs:
        expect(tab.get_by_test_id("stMetricValue").first).to_have_text("5")
