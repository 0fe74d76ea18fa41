"""Fixtures: a small world with a run of every kind."""

import shutil

import pandas as pd
import pytest

from knownfor import Workspace
from knownfor.synthetic.world import generate, write_world


@pytest.fixture(scope="session")
def studied(tmp_path_factory):
    """A small world with a run of every kind. Tests must not change it."""
    folder = tmp_path_factory.mktemp("studied")
    write_world(generate(300, 2000, 800, 0), folder / "files")
    study = Workspace(folder / "workspace")
    study.import_data(folder / "files")
    star = study.locality().iloc[0]
    study.find_experts(like=star.handle, near="30.2671, -97.7431", within=5000, save=True)
    study.recommend(model="mf", settings={"iterations": 2})
    study.known_for(model="bcpf", settings={"iterations": 2})
    study.geo_topic(model="bptf", settings={"iterations": 2})
    study.compare_stance(study.dispute("CarFreeCentre", "LetUsDrive"), ["camps"])
    study.compare("recommend", ["ucf", "popularity"], by="history")
    return study


@pytest.fixture
def study(studied, tmp_path):
    return Workspace(shutil.copytree(studied.folder, tmp_path / "study"))


@pytest.fixture(scope="session")
def named_in(studied):
    """The ids and handles that a text gives away."""
    names = set(pd.concat([studied.accounts().account_id, studied.accounts().handle]).dropna())
    return lambda text: {name for name in names if name in text}
