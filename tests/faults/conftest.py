import shutil
from functools import partial

import pytest

from faults.children import Child
from knownfor import Workspace
from knownfor.synthetic.world import generate, write_world


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    """A folder of small CSV files."""
    folder = tmp_path_factory.mktemp("world")
    tables = generate(150, 900, 400, seed=3)
    tables["accounts"] = tables["accounts"].drop(columns="location")  # Each child would load the gazetteer.
    write_world(tables, folder)
    return folder


@pytest.fixture(scope="session")
def _lists_only(tmp_path_factory, world):
    workspace = Workspace(tmp_path_factory.mktemp("lists"))
    workspace.import_data(world / "accounts.csv", world / "listings.csv")
    return workspace


@pytest.fixture
def fresh(_lists_only, tmp_path):
    """Gives a workspace with the world's accounts and listings, and sets it back to that at each call."""

    def fresh():
        shutil.rmtree(tmp_path / "study", ignore_errors=True)
        return Workspace(shutil.copytree(_lists_only.folder, tmp_path / "study"))

    return fresh


@pytest.fixture
def temporary(tmp_path):
    (tmp_path / "temporary").mkdir()
    return tmp_path / "temporary"


@pytest.fixture
def child(temporary):
    return partial(Child, temporary)
