"""What every geo-topic model must do, and the counts, metrics and views around them."""

import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import jensenshannon

from builders import dataset, follows, listings, places
from knownfor.core.errors import MissingDataError
from knownfor.core.progress import silent
from knownfor.insights.profile_similarity import likeness
from knownfor.tasks.geo_topic import holdout
from knownfor.tasks.geo_topic.baselines.bptf import Posterior
from knownfor.tasks.geo_topic.model import GeoTopicInput
from knownfor.tasks.geo_topic.task import TASK as GEO_TOPIC
from knownfor.tasks.geo_topic.tensor import Tensor

MODELS = [name for name in GEO_TOPIC.models if name != "bhuf+-long"]
every_model = pytest.mark.parametrize("model", MODELS)


def quick(model):
    return {"factors": 24, "iterations": 100} if "factors" in type(GEO_TOPIC.models[model].model).model_fields else {}


def fit(data, model):
    settings = GEO_TOPIC.models[model].model.changed(quick(model))
    return settings.fit(GeoTopicInput.of(data, 2.5), 0, silent)


@pytest.fixture(scope="module")
def planted():
    """Three circles, each with two tags in two cells. Every member lacks one of the four pairs.

    Each circle also has a member whose only curator has no location, and who shares its home and its followers.
    """
    rows, homes, ties, missing = [], {}, [], {}
    for circle in range(3):
        pairs = [(f"tag{circle}{tag}", f"c{circle}{cell}") for tag in "ab" for cell in (0, 1)]
        homes |= {f"c{circle}{cell}-{n}": (20 * circle + 1, 10 * cell + 1) for cell in (0, 1) for n in range(3)}
        for number in range(25):
            member = f"m{circle}-{number}"
            own = [
                (f"{cell}-{n}", member, tag)
                for at, (tag, cell) in enumerate(pairs)
                if at != number % 4
                for n in range(3)
            ]
            rows += own if number else [("nowhere", member, "other")]
            homes[member] = (20 * circle + 1, number / 100)
            ties += [(f"fan{circle}{n}", member) for n in range(3)]
            missing |= {member: (pairs[number % 4][0], 2 * circle + number % 2)} if number else {}
    return dataset(listings(*rows), places(**homes), follows(*ties)), missing


@every_model
def test_the_planted_missing_pair_comes_first(planted, model):
    data, missing = planted
    fitted = fit(data, model)
    best = fitted.rank(np.sort(data.accounts.positions(list(missing))), 1)
    found = zip(data.accounts.ids[best.member], fitted.tensor.tags[best.tag], best.cell, strict=True)
    assert sum(missing[member] == (tag, cell) for member, tag, cell in found) > 0.9 * len(missing)


@pytest.mark.parametrize("model", ["g-bhuf-2", "s-bhuf-2", "bhuf+"])
def test_context_places_a_member_who_has_no_counts(planted, model):
    data, _ = planted
    expected = fit(data, model).marginal(data.accounts.positions(["m0-0", "m1-0", "m2-0"]), "cell")
    assert list(expected.reshape(3, 3, 2).sum(axis=2).argmax(axis=1)) == [0, 1, 2]


def test_without_context_bhuf_plus_is_bhuf_2():
    data = dataset(listings(("a", "x", "jazz"), ("a", "y", "rock"), ("b", "y", "jazz")), places(a=(1, 1), b=(9, 9)))
    plus = fit(data, "bhuf+")
    np.testing.assert_array_equal(plus.by_member, fit(data, "bhuf-2").by_member)
    assert len(plus.notes) == 2


@pytest.mark.parametrize("model", ["bhuf-2", "bptf"])
def test_the_search_finds_the_best_of_all_mean_rates(planted, model):
    fitted = fit(planted[0], model)
    tensor = fitted.tensor
    dense = np.einsum("suk,stk,slk->utl", fitted.by_member, fitted.by_tag, fitted.by_cell) / len(fitted.by_tag)
    np.testing.assert_allclose(fitted.marginal(tensor.members, "tag"), dense.sum(axis=2), rtol=1e-3)
    dense[np.searchsorted(tensor.members, tensor.entries[0]), *tensor.entries[1:]] = 0
    best = fitted.rank(tensor.members, 15).score.to_numpy().reshape(-1, 15)
    np.testing.assert_allclose(best, -np.sort(-dense.reshape(len(best), -1))[:, :15], rtol=1e-3)


def test_a_bptf_sweep_gives_each_count_to_components_as_a_dense_one_does(planted):
    tensor = Tensor.of(planted[0], 2.5)
    posterior = Posterior(tensor, 5, 0.1, np.random.default_rng(0))
    indices = np.searchsorted(tensor.members, tensor.entries[0]), *tensor.entries[1:]
    shares = np.prod([own.geometric[at, :5] for own, at in zip(posterior.factors, indices, strict=True)], axis=0)
    shares *= (tensor.count / shares.sum(axis=1))[:, None]
    posterior.sweep(0.1)
    for factor, at in zip(posterior.factors, indices, strict=True):
        wanted = np.full((len(factor.shape), 5), 0.1)
        np.add.at(wanted, at, shares)
        np.testing.assert_allclose(factor.shape[:, :5], wanted, rtol=1e-4)


@every_model
def test_predictions_are_new_pairs_in_order_and_a_rerun_is_identical(sample, model):
    table, tensor = sample.geo_topic(model=model, settings=quick(model)), Tensor.of(sample.dataset("listings"), 2.5)
    assert (table.groupby("account_id").cumcount() + 1 == table["rank"]).all()
    assert (table.groupby("account_id").score.diff().dropna() <= 0).all()
    assert table.score.notna().all()
    assert not table.duplicated(["account_id", "tag", "latitude", "longitude"]).any()
    assert model == "own" or table.account_id.nunique() == len(tensor.members)
    cell = pd.MultiIndex.from_frame(tensor.cells[["latitude", "longitude"]]).get_indexer(
        pd.MultiIndex.from_frame(table[["latitude", "longitude"]])
    )
    assert not tensor.at(tensor.ids.get_indexer(table.account_id), tensor.tags.get_indexer(table.tag), cell).any()
    for cached in sample.folder.glob("cache/*/*.npz"):
        cached.unlink()
    assert "identical" in sample.rerun(table.attrs["run"]).attrs["notes"][-1]


@every_model
def test_tiny_workspaces(workspace, model):
    workspace.import_data(listings(("a", "x", "jazz")))
    with pytest.raises(MissingDataError, match="curators with a location"):
        workspace.geo_topic(model=model)
    workspace.import_data(places(a=(-0.1, -179.9)))
    assert workspace.geo_topic(model=model, settings=quick(model)).empty


def test_counts_by_hand():
    named = pd.DataFrame(
        {"curator_id": ["a", "b", "c", "d"], "member_id": "x", "list_name": ["jazz rock", "jazz", "jazz", "pop"]}
    )
    tensor = Tensor.of(dataset(named, places(a=(-0.1, 3), b=(-2.4, 4.9), c=(0.1, 3))), 2.5)
    _, tag, cell = tensor.entries
    assert list(
        zip(tensor.tags[tag], tensor.cells.latitude[cell], tensor.cells.longitude[cell], tensor.count, strict=True)
    ) == [
        ("jazz", -1.25, 3.75, 2),
        ("jazz", 1.25, 3.75, 1),
        ("rock", -1.25, 3.75, 1),
    ]


def test_a_split_moves_whole_counts_and_leaves_every_member_one(sample):
    whole = Tensor.of(sample.dataset("listings"), 2.5)
    kept, held = whole.split(0.5, 0.5, np.random.default_rng(0))
    assert not kept.at(*held.entries).any()
    assert (whole.at(*held.entries) == held.count).all()
    assert kept.count.sum() + held.count.sum() == whole.count.sum()
    assert ((kept.sizes > 0) == (whole.sizes > 0)).all()
    assert len(held) / len(whole) == pytest.approx(0.25, abs=0.03)


def test_precision_counts_only_the_largest_held_out_counts_and_their_ties():
    """Twelve held-out tags: ten with two listings and two with one. The model ranks those two first."""
    rows = [(curator, "x", f"t{n:02}") for n in range(12) for curator in "ab"[: 1 + (n > 1)]]
    held = Tensor.of(dataset(listings(*rows), places(a=(1, 1), b=(1, 1))), 2.5)

    class InOrder:
        def rank(self, members, k):
            return pd.DataFrame({"member": members[0], "rank": range(1, 13), "tag": range(12), "cell": 0})

    figures, _ = holdout._score_accounts(InOrder(), held)
    assert (figures["precision@10"][0], figures["recall@10"][0], figures["precision@20"][0]) == (0.8, 10 / 12, 0.6)


def test_the_default_wins_on_the_sample_and_a_grid_is_its_own_test(sample):
    table = sample.compare("geo-topic", ["blend", "bptf", "own"])
    assert list(table.verdict) == ["best", "worse than blend", "worse than blend"]
    assert table.rmse.isna().tolist() == [True, False, False]
    swept = sample.compare("geo-topic", ["own", "bpf"], "topic_recall@5", sweep={"grid": [1, 5]})
    assert list(swept.verdict) == ["best", "worse than bpf at 1.0", "best", "worse than bpf at 5.0"]


def test_an_inspection_agrees_with_the_run(sample):
    settings = quick("bhuf-2")
    best = sample.geo_topic(model="bhuf-2", settings=settings).iloc[0]
    inspection = sample.inspect_geo_topic("bhuf-2", settings=settings)
    cell = (
        inspection.map(best.account_id, best.tag)
        .set_index(["latitude", "longitude"])
        .loc[best.latitude, best.longitude]
    )
    assert (cell.observed, cell.predicted, cell.predicted_sd) == pytest.approx((0, best.score, best.score_sd))
    top = inspection.known_in(cell.cell).iloc[0]
    assert inspection.map(top.account_id, top.tag).observed[cell.cell] == top.observed


@pytest.mark.parametrize("cached", [True, False])
def test_the_blend_s_map_agrees_with_its_run_from_the_cache_or_without_it(sample_copy, monkeypatch, cached):
    best = sample_copy.geo_topic().iloc[0]
    if cached:
        monkeypatch.delattr("knownfor.tasks.geo_topic.blend.network.Network.of")
    else:
        shutil.rmtree(sample_copy.folder / "cache")
    cells = sample_copy.inspect_geo_topic().map(best.account_id, best.tag).set_index(["latitude", "longitude"])
    assert cells.predicted[best.latitude, best.longitude] == pytest.approx(best.score, abs=1e-5)


def test_likeness_is_one_less_the_jensen_shannon_divergence():
    counts = np.random.default_rng(0).poisson(0.7, (6, 9)) + np.eye(6, 9)
    left, right = np.triu_indices(6)
    wanted = [1 - jensenshannon(counts[a], counts[b], base=2) ** 2 for a, b in zip(left, right, strict=True)]
    np.testing.assert_allclose(likeness(sparse.csr_array(counts), left, right), wanted, atol=1e-5)


def test_the_sample_s_near_members_and_fellow_followed_are_alike(sample):
    assert sample.profile_similarity("nearness").similarity.is_monotonic_decreasing
    assert sample.profile_similarity("followers").similarity.is_monotonic_increasing
    assert sample.profile_similarity("correlations").correlation.min() > 0.1
