"""Fitting an estimator, and making a run's tables of what it says."""

import numpy as np
import pandas as pd

from knownfor.core.progress import Progress, portion
from knownfor.core.result import Result
from knownfor.data.dataset import Dataset
from knownfor.features.corpus import Corpus
from knownfor.tasks.biaswatch.estimators.base import Estimate, Estimator, StanceInput
from knownfor.tasks.biaswatch.labelling.answers import Answers
from knownfor.tasks.biaswatch.labelling.shares import accuracy_table, share_table
from knownfor.tasks.biaswatch.options import Options
from knownfor.tasks.biaswatch.seeds.hashtags import find_hashtags
from knownfor.tasks.biaswatch.seeds.matching import Seeds
from knownfor.tasks.biaswatch.seeds.warnings import seed_warnings
from knownfor.tasks.biaswatch.sides import STANCES, camp_of, side_names
from knownfor.tasks.biaswatch.themes.discovery import theme_table

_MOSTLY = 0.5


def answer(data: Dataset, model: Estimator, options: Options, seed: int, progress: Progress) -> Result:
    progress(0, "Reading the posts")
    corpus = options.corpus(data)
    seeds = Seeds.find(options.seed_names, corpus, data.accounts)
    dropped = find_hashtags(corpus, [name for name in options.drop if name in corpus.hashtags])
    answers = Answers.of(data.labels, options.seed_names, data.accounts.ids.take(corpus.authors), options.labels_until)
    given = StanceInput(data, corpus, seeds, dropped, answers.labels, options.encoder)
    estimate = model.fit(given, seed, portion(progress, 0.1, 0.9))

    progress(0.9, "Finding each period's themes")
    stance = np.where(np.isnan(answers.labels), estimate.stance, answers.labels)
    tables = {
        "scores": _score_table(data, corpus, estimate, stance, answers),
        "shares": share_table(stance, estimate.chances, answers),
        "accuracy": accuracy_table(estimate.stance, answers),
        "themes": theme_table(corpus, seeds, estimate.seeds, dropped, camp_of(stance), model.themes),
    }
    if estimate.post_leans is not None:
        tables["post_leans"] = pd.DataFrame({"lean": estimate.post_leans.astype(np.float32)})
    camp = camp_of(stance) if model.follows_seeds else np.zeros(len(stance))
    notes = [*_undetermined(stance), *estimate.notes, *seed_warnings(corpus, data.accounts, seeds, camp)]
    return Result(dict(tables), notes)


def _score_table(
    data: Dataset, corpus: Corpus, estimate: Estimate, stance: np.ndarray, answers: Answers
) -> pd.DataFrame:
    is_labelled = ~np.isnan(answers.labels)
    lean = np.where(is_labelled, answers.labels, estimate.lean)
    table = data.accounts.describe(corpus.authors)
    table.insert(1, "side", side_names(stance))
    table.insert(2, "score", np.where(camp_of(stance) != 0, lean, np.nan))
    table.insert(3, "lean", lean)
    return table.assign(
        labelled=is_labelled,
        anchor=estimate.seeds.anchors(corpus),
        posts=corpus.post_counts,
        reposted_by=np.bincount(corpus.reposts.indices, minlength=len(stance))[: len(stance)],
        **{f"chance_{name}": estimate.chances[:, at] for at, name in enumerate(STANCES)},
        **{f"from_{name}": part for name, part in estimate.parts.items()},
    )


def _undetermined(stance: np.ndarray) -> list[str]:
    undetermined = int(np.isnan(stance).sum())
    if undetermined <= _MOSTLY * len(stance):
        return []
    return [
        f"The evidence cannot tell the side of most authors: {undetermined:,} of {len(stance):,} are undetermined. "
        "Label some authors, which helps most, or add seeds."
    ]
