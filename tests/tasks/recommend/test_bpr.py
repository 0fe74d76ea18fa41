import numba
import numpy as np
import pytest

from builders import dataset, follows, listings, places
from knownfor.core.progress import silent
from knownfor.tasks.recommend.bpr import Bpr, kernels, training
from knownfor.tasks.recommend.bpr.signals import gather_signals
from knownfor.tasks.recommend.task import TASK as RECOMMEND

FULL = RECOMMEND.models["gtef-s"].model


@pytest.fixture(scope="module")
def data(sample):
    return sample.dataset("listings", "follows")


def learnt(model, data):
    return model.changed({"iterations": 3}).fit(data, 0, silent).parameters


def test_one_step_of_the_kernel_is_the_gradient_of_the_objective():
    rows = [
        ("i", "k", "x"),
        ("i", "m", "y"),
        ("j", "k", "y"),
        ("j", "h", "x"),
        ("l", "m", "y"),
        ("l", "h", "z"),
        ("l", "k", "x"),
    ]
    one_way = follows(("j", "i"), ("i", "l"), ("m", "k"), ("h", "m"), ("i", "k"))
    data = dataset(listings(*rows), one_way, places(i=(1, 1), j=(50, 50)))
    model = FULL.changed({"factors": 3, "curator_tie_weight": 0.3, "expert_tie_weight": 0.2, "regularization": 0.1})
    rng, step = np.random.default_rng(0), 0.01
    signals = gather_signals(data, model, rng)
    parameters = training.initial_parameters(signals, 3, rng)
    for values, used in zip(parameters, (3, 3, 4, 3, 1), strict=True):
        values[:, :used] = rng.normal(scale=0.5, size=(len(values), used))
    i, k, h, region = 0, 1, 0, 1 + signals.regions[data.accounts.find("i")]
    listed, topics = signals.listed.toarray(), signals.member_topics.toarray()

    def tie_penalty(vectors, accounts, profiles):
        edges = np.argwhere(data.follows[accounts][:, accounts].toarray())
        unit = profiles / np.linalg.norm(profiles, axis=1, keepdims=True)
        return sum(unit[a] @ unit[b] * np.sum((vectors[a] - vectors[b]) ** 2) for a, b in edges) / 2

    def objective(p, q, bias, t, personal):
        margin = (
            p[i] @ (q[k] - q[h])
            + (bias[k] - bias[h])[[0, region]].sum()
            + t[i, :3] @ (topics[k] - topics[h])
            + personal[i, 0]
        )
        drawn = np.concatenate([p[i], q[k], q[h], bias[[k, h]][:, [0, region]].ravel(), t[i], personal[i, :1]])
        ties = 0.3 * tie_penalty(p, signals.curators, listed) + 0.2 * tie_penalty(q, signals.members, listed.T)
        return -np.log1p(np.exp(-margin)) - 0.1 * drawn @ drawn / 2 - ties

    before = [values.astype(float) for values in parameters]
    ties = (
        training.Ties(signals.curator_ties, 0.3, step, parameters.taste),
        training.Ties(signals.member_ties, 0.2, step, parameters.traits),
    )
    for pull in ties:
        pull.refresh()
    # The other three lanes hold dropped draws of the listed member itself, which must change nothing.
    visits = kernels.empty_visits(1)
    visits.curator[0] = i
    visits.member[0] = k
    visits.other[:4] = [h, k, k, k]
    visits.live[0, :4] = [1, 0, 0, 0]
    visits.follow_gap[0, :4] = 1
    kernels.ascend(parameters, training.make_context(signals, *ties), visits, 1, np.float32(step), np.float32(0.1))
    parameters.affinity[:] *= parameters.personal[:, [kernels.AFFINITY_SCALE]]

    for which, moved_rows, columns in [(0, [i], 3), (1, [k, h], 3), (2, [k, h], 4), (3, [i], 3), (4, [i], 1)]:
        for cell in ((row, column) for row in moved_rows for column in range(columns)):
            nudged = [values.copy() for values in before]
            nudged[which][cell] += 1e-6
            gradient = (objective(*nudged) - objective(*before)) / 1e-6
            assert (parameters[which][cell] - before[which][cell]) / step == pytest.approx(gradient, abs=1e-4)


@pytest.mark.parametrize(
    "changes",
    [
        {"use_regions": True, "regions": 1},
        {"curator_ties": True, "curator_tie_weight": 0, "expert_ties": True, "expert_tie_weight": 0},
    ],
)
def test_one_region_or_ties_without_weight_give_plain_factorisation(data, changes):
    np.testing.assert_allclose(learnt(Bpr(**changes), data).traits, learnt(Bpr(), data).traits, atol=1e-4)


def test_the_number_of_threads_does_not_change_a_bit(data, monkeypatch):
    assert training._block_count(data.listings.pairs.nnz, len(data.listings.members)) > 1
    results = []
    for threads in (1, 3):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        results.append(learnt(FULL, data))
    for one, many in zip(*results, strict=True):
        np.testing.assert_array_equal(one, many)


def planted(signal):
    """Groups that differ in one signal, and so few listings that co-listing says little."""
    rng, groups, size = np.random.default_rng(0), 8, 60
    chosen = {(g, c): rng.choice(size, 3, replace=False) for g in range(groups) for c in range(40)}
    topic = (lambda g: f"t{g}") if signal == "topic" else (lambda g: "all")
    frames = [listings(*((f"c{g}-{c}", f"e{g}-{e}", topic(g)) for (g, c), own in chosen.items() for e in own[:2]))]
    if signal == "region":
        frames.append(places(**{f"c{g}-{c}": (10 * g - 35, 20) for g, c in chosen}))
    if signal == "follow":
        frames.append(follows(*((f"c{g}-{c}", f"e{g}-{e}") for (g, c), own in chosen.items() for e in own)))
    return dataset(*frames), {f"c{g}-{c}": f"e{g}-{own[2]}" for (g, c), own in chosen.items()}


@pytest.mark.parametrize(("signal", "name"), [("region", "gef"), ("topic", "tef"), ("follow", "mf-s3")])
def test_each_signal_finds_what_was_planted_in_it(signal, name):
    data, held_out = planted(signal)
    curators, wanted = data.accounts.positions(list(held_out)), data.accounts.positions(list(held_out.values()))

    def recall(name):
        best, _ = RECOMMEND.models[name].model.fit(data, 0, silent).rank(curators, 40, data.listings.pairs[curators])
        return (best == wanted[:, None]).any(axis=1).mean()

    assert recall(name) > 1.3 * recall("mf")


def test_signals_without_data_are_switched_off_and_named(workspace):
    workspace.import_data(listings(("a", "x"), ("b", "y"), ("b", "x")))
    table = workspace.recommend(model="gtef-s")
    assert sum("switched off" in note for note in table.attrs["notes"]) == 5
    assert [name for name in table if name.startswith("from_")] == ["from_popularity", "from_taste"]


def test_a_followed_account_can_be_proposed_before_anyone_lists_it(workspace):
    workspace.import_data(listings(("a", "x"), ("b", "y")), follows(("a", "x"), ("a", "unlisted")))
    table = workspace.recommend(model="gtef-s")
    assert list(table.account_id[table.expert_id == "unlisted"]) == ["a"]
