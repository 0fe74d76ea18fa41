"""No name in an archive, and no visitor, reaches a file that it should not."""

import zipfile

import pytest
import streamlit as st

from faults.pages import visit
from knownfor.core.errors import InputError
from knownfor.workspace.named_workspaces import create_workspace

PRIVATE = {
    "server.address": "127.0.0.1",
    "server.allowedHosts": ["localhost", "127.0.0.1"],
    "server.corsAllowedOrigins": [],
    "server.enableCORS": True,
    "browser.serverAddress": "localhost",
}
OPENED = [
    {"server.address": "0.0.0.0"},
    {"server.address": None},
    {"server.allowedHosts": ["localhost", "study.example"]},
    {"server.allowedHosts": []},
    {"server.corsAllowedOrigins": ["https://study.example"]},
    {"server.enableCORS": False},
    {"browser.serverAddress": "study.example"},
]


def test_zip_members_are_read_in_place_whatever_their_names(workspace, tmp_path, write, monkeypatch):
    secret, archive = write("secret.csv", "account_id\nsecret\n"), write("deep/down/data.zip", b"")
    names = ["../up.csv", "a/../../../up.csv", str(tmp_path / "absolute.csv"), "..\\up.csv", "C:/drive.csv"]
    with zipfile.ZipFile(archive, "w") as packed:
        for at, name in enumerate(names):
            packed.writestr(name, f"account_id\n{at}\n")
        link = zipfile.ZipInfo("link")
        link.external_attr = 0o120777 << 16
        packed.writestr(link, str(secret))
    monkeypatch.chdir(archive.parent)
    workspace.import_data(archive)
    assert list(workspace.accounts().account_id) == list("01234")
    assert list(tmp_path.rglob("*.csv")) == [secret]


def test_a_server_that_is_open_to_others_takes_no_path(fresh, write, monkeypatch):
    options, usual = dict(PRIVATE), st.get_option
    monkeypatch.setattr(st, "get_option", lambda name: options[name] if name in options else usual(name))
    workspace = fresh()
    page = visit(monkeypatch, workspace, "data")
    page.text_input(key="path-0").set_value(str(write("secret.csv", "account_id\nsecret\n"))).run()
    assert page.dataframe[0].value.account_id.tolist() == ["secret"]

    def assert_refused():
        page.session_state["path-0"] = str(write("secret.csv", "account_id\nsecret\n"))
        next(button for button in page.button if button.label == "Import").click().run()
        assert (len(page.dataframe), page.warning[0].value) == (0, "Choose files or give a path first.")

    for opened in OPENED:
        options |= PRIVATE | opened
        assert_refused()
    options |= PRIVATE
    monkeypatch.setattr(type(st.context), "headers", {"X-Forwarded-For": "192.0.2.1"})
    assert_refused()
    assert len(workspace.imports()) == 1


def test_a_workspace_is_chosen_and_made_by_name_and_never_by_path(fresh, workspace, write, monkeypatch):
    workspace.import_data(write("secret.csv", "account_id\nsecret\n"))
    shown = fresh()
    for path in (str(workspace.folder), "../workspace"):
        assert visit(monkeypatch, shown, "data", data=path).metric[0].value == str(shown.info()["accounts"])
        with pytest.raises(InputError, match="name may have"):
            create_workspace(path)
