"""The biaswatch task: any estimator's scores for every author, with the themes and the evidence."""

import numpy as np
import pandas as pd

from knownfor.core.progress import Progress, portion
from knownfor.core.result import Result
from knownfor.data.dataset import Dataset
from knownfor.tasks.biaswatch.discovery import theme_table
from knownfor.tasks.biaswatch.estimators.base import Estimator
from knownfor.tasks.biaswatch.options import Options
from knownfor.tasks.biaswatch.seeds import seed_warnings
from knownfor.tasks.biaswatch.themes import anchors


def answer(data: Dataset, model: Estimator, options: Options, seed: int, progress: Progress) -> Result:
    progress(0, "Reading the posts")
    corpus = options.corpus(data)
    stance_input = options.stance_input(corpus)
    anchoring, estimate = model.fit(stance_input, seed, portion(progress, 0.2, 0.9))

    progress(0.9, "Finding each period's themes")
    scores = np.where(estimate.scores == 0, np.nan, estimate.scores)  # A perfect tie is no side either.
    side = np.sign(np.nan_to_num(scores)).astype(np.int8)
    table = data.accounts.describe(corpus.authors).assign(
        side=pd.Index(["anti", "undetermined", "pro"]).take(side + 1),
        anchor=anchors(corpus, anchoring),
        posts=corpus.post_counts,
        reposted_by=np.bincount(corpus.reposts.indices, minlength=len(scores))[: len(scores)],
        **{f"from_{name}": part for name, part in estimate.parts.items()},
    )
    table.insert(1, "score", scores)
    tables = {"scores": table, "themes": theme_table(stance_input, anchoring, side, model.themes)}
    if estimate.post_leans is not None:
        tables["post_leans"] = pd.DataFrame({"lean": estimate.post_leans.astype(np.float32)})
    return Result(
        tables, seed_warnings(corpus, stance_input.seeds, scores if model.follows_seeds else np.zeros(len(scores)))
    )
