"""The known-for task."""

import pandas as pd

from knownfor.core.run import Run
from knownfor.core.task import Requirements, Task, WarmUp
from knownfor.data.dataset import Dataset
from knownfor.tasks.known_for.answer import Options, answer
from knownfor.tasks.known_for.columns import COLUMNS
from knownfor.tasks.known_for.presets import PRESETS
from knownfor.tasks.known_for.profiler import KnownForModel
from knownfor.tasks.known_for.protocol import PROTOCOL
from knownfor.tasks.known_for.search import first_tags


def _likely_first_tags(run: Run) -> pd.DataFrame:
    first = first_tags(run)
    likely = first.loc[first.likely, ["account_id", "tag", "score", "probability"]]
    return likely.rename(columns={"score": "tag_score", "probability": "tag_probability"})


TASK = Task[Dataset, KnownForModel, Options](
    name="known-for",
    title="Known for",
    question="What is an account known for?",
    requirements=Requirements(
        needs=("listings", "topics"),
        gains_from=("posts", "follows", "locations"),
        rests_on="{topics}, {authors}",
    ),
    parts=("listings", "follows", "posts", "profiles"),
    options=Options,
    models=PRESETS,
    default_model="blend",
    answer=answer,
    main_table="profiles",
    columns=COLUMNS,
    evaluation=PROTOCOL,
    warm_up=WarmUp(other_models=("bcpf",)),
    account_scores=_likely_first_tags,
)
