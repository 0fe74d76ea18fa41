"""Whom to label next: a random draw that favours the uncertain, with chances that are known and never tiny.

So each label does two jobs. It teaches the model where it is unsure, and it is part of a probability sample.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from knownfor.core.errors import InputError
from knownfor.data.labels import SeedNames
from knownfor.tasks.biaswatch.labelling.answers import Answers, Draws
from knownfor.workspace.labels import load_labels, save_draws

_FOCUS = 6
"""The power to which an author's uncertainty is raised."""
_EVEN_SHARE = 0.5
"""The part of the chances that is spread evenly. It bounds the weight of any one label."""
_LEAST_IMPURITY = 1e-6


def draw_authors(chances: np.ndarray, taken: np.ndarray, count: int, seed: int = 0) -> Draws:
    """Draws `count` of the authors who are not `taken`, given an estimate's `chances`.

    The same state gives the same authors, whichever way round the seeds are, and a larger count only adds to them.
    """
    candidates = np.flatnonzero(~taken)
    if not len(candidates):
        return Draws(frame_size=len(taken))
    gini_impurity = 1 - np.square(chances[candidates]).sum(axis=1)
    interest = np.maximum(gini_impurity, _LEAST_IMPURITY) ** _FOCUS
    weights = (1 - _EVEN_SHARE) * interest / interest.mean() + _EVEN_SHARE
    # An exponential race orders the authors just as drawing them one by one without replacement would.
    rng = np.random.default_rng([seed, int(taken.sum())])
    order = np.argsort(rng.exponential(size=len(candidates)) / weights)
    remaining = np.cumsum(weights[order][::-1])[::-1]
    return Draws(candidates[order[:count]], (weights[order] / remaining)[:count], len(taken))


def next_authors(
    workspace: Path, seeds: SeedNames, authors: pd.Index, chances: np.ndarray, count: int, seed: int
) -> np.ndarray:
    """Those who were drawn before and still wait for a label come first. Any new draws are stored."""
    answers = Answers.of(load_labels(workspace), seeds, authors)
    waiting = answers.waiting
    if len(waiting) >= count:
        return waiting[:count]
    taken = answers.seen.copy()
    taken[waiting] = True
    drawn = draw_authors(chances, taken, count - len(waiting), seed)
    if len(drawn):
        draws = pd.DataFrame({"account_id": authors.take(drawn.authors), "chance": drawn.chances})
        save_draws(workspace, seeds, draws, authors)
    return np.concatenate([waiting, drawn.authors])


@dataclass(frozen=True)
class Round:
    waiting: list[str]
    """The ids of the authors who were drawn and have no label yet, in their order."""
    labels_until: int
    """The labels as they stood at the draw. A page shows that fit until the round is over."""


def open_round(workspace: Path, seeds: SeedNames, authors: pd.Index) -> Round | None:
    log = load_labels(workspace)
    waiting = authors.take(Answers.of(log, seeds, authors).waiting).tolist()
    if not waiting:
        return None
    draws = log.of_dispute(seeds).draws
    drawn_at = int(draws.event[draws.account_id == waiting[0]].max())
    return Round(waiting, log.of_dispute(seeds, drawn_at).version)


def record_random_sample(workspace: Path, seeds: SeedNames, sample: pd.Series, authors: pd.Index) -> None:
    """Stores a simple random sample of the unlabelled authors as draws. Those with a label already are not in it."""
    answers = Answers.of(load_labels(workspace), seeds, authors)
    if len(answers.waiting):
        raise InputError(
            f"{len(answers.waiting):,} authors that Knownfor drew still wait for a label, and two samples cannot be "
            "mixed. Label those first, or store these labels without calling them a random sample."
        )
    new = sample[sample.isin(authors[~answers.seen])]
    # A file may be sorted by stance, and the estimate gives later draws a little more weight.
    new = new.sample(frac=1, random_state=0)
    chance = 1 / ((~answers.seen).sum() - np.arange(len(new)))
    save_draws(workspace, seeds, pd.DataFrame({"account_id": new.to_numpy(), "chance": chance}), authors)
