"""The biaswatch task."""

from typing import Any

import pandas as pd

from knownfor.core.run import Run
from knownfor.core.task import Requirements, Task, WarmUp
from knownfor.data.dataset import Dataset
from knownfor.features.corpus import PostFilter
from knownfor.tasks.biaswatch.answer import answer
from knownfor.tasks.biaswatch.columns import COLUMNS
from knownfor.tasks.biaswatch.estimators.base import Estimator
from knownfor.tasks.biaswatch.options import Options
from knownfor.tasks.biaswatch.presets import PRESETS
from knownfor.tasks.biaswatch.protocol import PROTOCOL
from knownfor.tasks.biaswatch.seeds import opposing_pairs


def _suggested_seeds(data: Dataset) -> dict[str, Any]:
    pair = opposing_pairs(PostFilter().corpus(data)).iloc[0]
    return {"pro": pair.pro, "anti": pair.anti}


def _sides(run: Run) -> pd.DataFrame:
    return run.table("scores", columns=["account_id", "score", "side", "posts"]).astype({"posts": "Int64"})


TASK = Task[Dataset, Estimator, Options](
    name="biaswatch",
    title="BiasWatch",
    question="Who is on which side of a dispute?",
    requirements=Requirements(needs=("posts", "hashtags"), gains_from=("times", "locations"), rests_on="{hashtags}"),
    parts=("posts",),
    options=Options,
    models=PRESETS,
    default_model="camps",
    answer=answer,
    main_table="scores",
    columns=COLUMNS,
    evaluation=PROTOCOL,
    warm_up=WarmUp(options=_suggested_seeds),
    account_scores=_sides,
)
