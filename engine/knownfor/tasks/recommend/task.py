"""The recommend task."""

import pandas as pd

from knownfor.core.run import Run
from knownfor.core.task import Requirements, Task, WarmUp
from knownfor.data.dataset import Dataset
from knownfor.tasks.recommend.answer import Options, answer
from knownfor.tasks.recommend.columns import COLUMNS
from knownfor.tasks.recommend.presets import PRESETS
from knownfor.tasks.recommend.protocol import PROTOCOL
from knownfor.tasks.recommend.recommender import RecommendModel


def _times_recommended(run: Run) -> pd.DataFrame:
    counts = run.table("recommendations", columns=["expert_id"]).expert_id.value_counts().astype("Int64")
    return counts.rename_axis("account_id").reset_index(name="recommended_to")


TASK = Task[Dataset, RecommendModel, Options](
    name="recommend",
    title="Recommend",
    question="Whom should a curator add?",
    requirements=Requirements(
        needs=("listings",),
        gains_from=("topics", "follows", "locations", "posts"),
        rests_on="{curators} and {members}",
    ),
    parts=("listings", "follows"),
    options=Options,
    models=PRESETS,
    default_model="blend",
    answer=answer,
    main_table="recommendations",
    columns=COLUMNS,
    evaluation=PROTOCOL,
    warm_up=WarmUp(compare=True),
    account_scores=_times_recommended,
)
