"""The shares' intervals hold in simulated studies, however bad the model is."""

import numpy as np
import pytest

from knownfor.tasks.biaswatch.labelling.answers import Answers, Draws
from knownfor.tasks.biaswatch.labelling.asking import draw_authors
from knownfor.tasks.biaswatch.labelling.shares import accuracy_table, open_ranges, share_table

AUTHORS = 1000
TRIALS = 200
STANCES = np.array([1.0, -1.0, 0.0])


def model(kind):
    """The truth, and a fixed model's stances and chances."""
    rng = np.random.default_rng(0)
    column = rng.choice(3, AUTHORS, p=(0.6, 0.1, 0.3))
    guess = {
        "good": np.where(rng.random(AUTHORS) < 0.8, column, rng.integers(3, size=AUTHORS)),
        "wrong": (column + 1) % 3,
        "blind to one camp": np.where(column == 1, 0, column),
    }[kind]
    # The blind model is surest where it is wrong, so those authors are the least likely to be drawn.
    sureness = np.where(guess == column, rng.random(AUTHORS), 0.99 if kind.startswith("blind") else 0.5)[:, None]
    return STANCES[column], STANCES[guess], sureness * np.eye(3)[guess] + (1 - sureness) / 3


def study(truth, chances, seed, count=100, before=(), after=()):
    """Labels `count` authors in rounds, with some hand-picked ones before or after."""
    labels = np.full(AUTHORS, np.nan)
    labels[list(before)] = truth[list(before)]
    rounds = []
    for _ in range(count // 25):
        rounds.append(draw_authors(chances, ~np.isnan(labels), 25, seed))
        labels[rounds[-1].authors] = truth[rounds[-1].authors]
    labels[list(after)] = truth[list(after)]
    draws = Draws(
        np.concatenate([own.authors for own in rounds]), np.concatenate([own.chances for own in rounds]), AUTHORS
    )
    return Answers(labels, ~np.isnan(labels), draws, np.full(AUTHORS, len(draws) if len(after) else 0))


def holds(shares, truth):
    true = (truth[:, None] == STANCES).mean(axis=0)
    return (shares.low <= true) & (true <= shares.high)


@pytest.mark.parametrize("kind", ["good", "wrong", "blind to one camp"])
@pytest.mark.parametrize("hand_picked", [None, "before", "after"])
def test_intervals_hold_whatever_the_model_and_the_labels_made_elsewhere(kind, hand_picked):
    truth, stance, chances = model(kind)
    elsewhere = {hand_picked: np.flatnonzero(truth == -1)[::2]} if hand_picked else {}
    held = [
        holds(share_table(stance, chances, study(truth, chances, seed, **elsewhere)), truth) for seed in range(TRIALS)
    ]
    assert np.mean(held, axis=0).min() >= 0.9


def test_the_promised_labels_halve_the_interval():
    truth, stance, chances = model("good")

    def width(count):
        tables = [share_table(stance, chances, study(truth, chances, seed, count)) for seed in range(20)]
        return np.mean([table.high - table.low for table in tables])

    more = share_table(stance, chances, study(truth, chances, 0)).labels_to_halve[0]
    assert 0.4 < width(100 + more) / width(100) < 0.6


def test_the_interval_holds_when_the_analyst_cannot_tell_a_whole_class():
    truth, stance, chances = model("good")
    answers = study(truth, chances, 0)
    answers.labels[answers.labels == 0] = np.nan
    assert holds(share_table(stance, chances, answers), truth).all()


def test_without_labels_there_is_only_the_range_that_the_undetermined_leave():
    shares = open_ranges(np.array([1, 1, -1, np.nan, np.nan]))
    assert shares.share.isna().all()
    np.testing.assert_allclose(shares[["low", "high"]], [[0.4, 0.8], [0.2, 0.6], [0, 0.4]])


def test_accuracy_is_that_of_all_authors_although_the_uncertain_are_asked_more():
    truth, stance, chances = model("good")
    estimates = [accuracy_table(stance, study(truth, chances, seed)).right[0] for seed in range(100)]
    assert np.mean(estimates) == pytest.approx((stance == truth)[stance != 0].mean(), abs=0.02)


def test_draws_skip_the_labelled_and_grow_by_appending():
    _, _, chances = model("good")
    taken = np.arange(AUTHORS) < 500
    everyone = draw_authors(chances[:, [1, 0, 2]], taken, 9999)
    assert draw_authors(chances, taken, 10).authors.tolist() == everyone.authors[:10].tolist()
    assert sorted(everyone.authors) == list(range(500, AUTHORS))
    assert not len(draw_authors(chances, np.ones(AUTHORS, bool), 5))
