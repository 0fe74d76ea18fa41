from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from builders import dataset, follows, listings, places, posts
from knownfor.core.errors import InputError, MissingDataError, TooLargeError
from knownfor.core.progress import silent
from knownfor.synthetic.sample import sample_files
from knownfor.tasks.recommend.baselines.ease import Ease
from knownfor.tasks.recommend.baselines.neighbours import CuratorNeighbours, MemberNeighbours


def random_data(curators, members):
    cells = np.argwhere(np.random.default_rng(0).random((curators, members)) < 0.3)
    data = dataset(listings(*((f"c{i}", f"e{j}") for i, j in cells)))
    return data, data.listings.pairs[data.listings.curators][:, data.listings.members].toarray().astype(float)


@pytest.mark.parametrize("shape", [(12, 30), (30, 12)])
def test_ease_is_its_closed_form_from_either_side(shape):
    data, x = random_data(*shape)
    inverse = np.linalg.inv(x.T @ x + 3 * np.eye(x.shape[1]))
    expected = x @ (np.eye(len(inverse)) - inverse / inverse.diagonal())
    scores = Ease(regularization=3).fit(data, 0, silent).score(data.listings.curators)
    np.testing.assert_allclose(scores[x == 0], expected[x == 0], atol=1e-4)


def test_neighbour_models_against_dense_cosines():
    data, x = random_data(15, 20)

    def cosines(rows):
        unit = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        return unit @ unit.T - np.eye(len(rows))

    by_curator, by_member = (
        model.fit(data, 0, silent).score(data.listings.curators)
        for model in (CuratorNeighbours(), MemberNeighbours(shrink=0))
    )
    np.testing.assert_allclose(by_curator, cosines(x) @ x / cosines(x).sum(axis=1, keepdims=True), atol=1e-5)
    np.testing.assert_allclose(by_member, x @ cosines(x.T), atol=1e-5)


def test_a_model_that_cannot_fit_declines_and_a_comparison_goes_on_without_it(sample_copy, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1 << 20))
    with pytest.raises(TooLargeError, match="such as ials"):
        sample_copy.recommend(model="ease")
    table = sample_copy.compare("recommend", ["ease", "popularity"])
    assert list(table.model) == ["popularity"]
    assert "ease is left out" in table.attrs["notes"][-1]


@pytest.mark.parametrize("signal", ["follows", "text"])
def test_the_blend_learns_which_signal_counts_and_proposes_the_unlisted(workspace, signal):
    """Each curator's circle shows in one signal, and the other points to a decoy. Its last member is unlisted."""
    circles = [[f"e{circle}-{number}" for number in range(7)] for circle in range(150)]
    decoyed = [[*circle[:1], f"decoy{at}"] for at, circle in enumerate(circles)]
    by_follows, by_text = (circles, decoyed) if signal == "follows" else (decoyed, circles)
    workspace.import_data(
        listings(*((f"c{at}", member) for at, circle in enumerate(circles) for member in circle[:-1])),
        follows(*((a, b) for group in by_follows for a in group for b in group if a != b)),
        posts(*((author, f"word{at} word{at} word{at}") for at, group in enumerate(by_text) for author in group)),
    )
    best = workspace.recommend(k=1)
    assert (best.expert_id == best.account_id.str.replace("c", "e") + "-6").mean() > 0.95
    assert (best.curators == 0).all()
    assert best.filter(like="from_").mean().drop("from_popularity").idxmax() == f"from_{signal}"
    assert (
        best.reason.str.contains("followed by 6 of your members" if signal == "follows" else "writes like e").mean()
        > 0.95
    )


def test_a_newcomer_gets_local_voices_on_a_local_topic(sample):
    found, accounts = (
        sample.find_experts("food", near="chicago", k=8),
        pd.read_csv(sample_files() / "accounts.csv", index_col="account_id"),
    )
    assert (accounts.location[found.expert_id].dropna() == "Chicago, IL").mean() > 0.8
    assert found.reason.head(5).str.contains("around Chicago, IL").all()
    assert found.miles_apart.isna().is_monotonic_increasing
    np.testing.assert_allclose(found.filter(like="from_").sum(axis=1), found.score, atol=1e-3)


def test_near_means_near_even_on_a_national_topic(sample):
    assert sample.find_experts("celebs", near="40.7, -74", within=25).miles_apart.dropna().max() <= 25
    with pytest.raises(MissingDataError, match="Widen the radius"):
        sample.find_experts(near="Nairobi")


def test_near_a_place_residents_come_first_and_one_curator_places_nobody(workspace):
    neighbours = [f"c{number}" for number in range(6)]
    rows = [(name, "popular") for name in neighbours] + [("c0", "resident"), ("c1", "stranger")]
    workspace.import_data(listings(*rows), places(**dict.fromkeys([*neighbours, "resident"], (41.88, -87.63))))
    found = list(workspace.find_experts(near="Chicago").expert_id)
    assert "stranger" not in found
    assert found.index("resident") < found.index("popular")


def test_a_newcomer_s_examples_bring_their_like(sample):
    accounts = pd.read_csv(sample_files() / "accounts.csv", index_col="account_id")
    examples = sample.locality("celebs").account_id[:3]
    found = sample.find_experts(like=list(accounts.handle[examples]))
    assert accounts.description[found.expert_id].str.endswith("celebs").mean() > 0.8
    assert not set(found.expert_id) & set(examples)
    with pytest.raises(InputError, match="Did you mean Austin, TX"):
        sample.find_experts(near="Austen, TX")
