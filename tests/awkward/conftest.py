from functools import cache

import pytest
from typer.main import get_command

from knownfor import Workspace
from odd_worlds import AWKWARD
from visiting import visit

__all__ = ["visit"]

_built_once = cache(get_command)


@pytest.fixture(autouse=True)
def one_parser(monkeypatch):
    """Building it takes as long as most of these hundreds of commands do."""
    monkeypatch.setattr("typer.main.get_command", _built_once)


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    """Gives the awkward workspace of that name. Tests share it and its runs, and must not import."""
    shelf = tmp_path_factory.mktemp("awkward")

    def awkward(name):
        workspace = Workspace(shelf / name)
        if not workspace.folder.exists() and (tables := AWKWARD[name]()):
            workspace.import_data(*tables.values())
        return workspace

    return awkward
