"""Experts by a description."""

import numpy as np
import pandas as pd
import pytest

from builders import listings, posts
from knownfor import KnownforError
from knownfor.core.progress import silent
from knownfor.insights import described


@pytest.fixture
def study(workspace):
    workspace.import_data(
        listings(
            ("c1", "ann", "food"),
            ("c2", "ann", "food"),
            ("c1", "bob", "food"),
            ("c1", "cy", "bread"),
            ("c1", "di", "golf"),
        ),
        pd.DataFrame({"account_id": ["ann", "di"], "description": ["Baker of sourdoughs", "Golf and the sea"]}),
        posts(
            ("bob", "Baking all day", None, None),
            ("di", "#Sourdough baking at dawn", None, "eve"),
            ("eve", "#Sourdough baking at dawn", None, None),
        ),
    )
    return workspace


def test_profiles_and_own_posts_find_experts_whom_no_list_names_so(study):
    found = study.find_experts(about="the baking of sourdough")
    assert found.expert_id.tolist() == ["ann", "eve", "bob"]
    assert found.reason[0] == "the profile says “Baker of sourdoughs”"
    assert study.find_experts("food", about="sourdough baking").expert_id.tolist() == ["ann", "bob"]
    assert "sourdough" not in study.export(found, pseudonyms=True).to_csv().lower()


def test_the_encoder_finds_a_list_that_shares_no_word(study, monkeypatch):
    def encode(texts, cache, progress):
        return np.array([[1.0, 0] if text in ("pain au levain", "bread") else [0, 1.0] for text in texts])

    monkeypatch.setattr(described, "encode_texts", encode)
    data = study.dataset("listings", "posts", "profiles")
    found = described.experts_about(data, "pain au levain", np.ones(len(data.accounts), bool), 5, True, silent)
    assert found[["expert_id", "reason"]].to_numpy().tolist() == [["cy", "listed as “bread”"]]


@pytest.mark.parametrize(("about", "message"), [("quantum optics", "No such account"), (" ", "a few words")])
def test_a_description_that_fits_nobody_is_told(study, about, message):
    with pytest.raises(KnownforError, match=message):
        study.find_experts(about=about)
