"""The biaswatch task."""

from pathlib import Path
from typing import Any

import pandas as pd

from knownfor.core.run import Run
from knownfor.core.task import Requirements, Task, WarmUp
from knownfor.data.dataset import Dataset
from knownfor.features.post_filter import PostFilter
from knownfor.tasks.biaswatch.answer import answer
from knownfor.tasks.biaswatch.columns import COLUMNS
from knownfor.tasks.biaswatch.estimators.base import Estimator
from knownfor.tasks.biaswatch.options import Options
from knownfor.tasks.biaswatch.presets import PRESETS
from knownfor.tasks.biaswatch.protocol import PROTOCOL
from knownfor.tasks.biaswatch.seeds.pairs import opposing_pairs
from knownfor.tasks.biaswatch.stored import score_table
from knownfor.text.encoder.card import installed_encoder
from knownfor.workspace.labels import load_labels


def _labels_and_encoder(workspace: Path, model: Estimator, options: Options) -> dict[str, Any]:
    labels = load_labels(workspace, with_frames=False).of_dispute(options.seed_names)
    encoder = installed_encoder() if model.uses_encoder else None
    return {"labels_until": labels.version, "encoder": str(encoder or "")}


def _suggested_seeds(data: Dataset) -> dict[str, Any]:
    pair = opposing_pairs(PostFilter().corpus(data)).iloc[0]
    return {"pro": pair.pro, "anti": pair.anti}


def _sides(run: Run) -> pd.DataFrame:
    return score_table(run)[["account_id", "score", "side", "posts"]].astype({"posts": "Int64"})


TASK = Task[Dataset, Estimator, Options](
    name="biaswatch",
    title="BiasWatch",
    question="Who is on which side of a dispute?",
    requirements=Requirements(
        needs=("posts",), gains_from=("hashtags", "times", "locations", "follows"), rests_on="{authors}, and {hashtags}"
    ),
    parts=(*PostFilter.PARTS, "labels"),
    options=Options,
    present_options=_labels_and_encoder,
    models=PRESETS,
    default_model="camps",
    answer=answer,
    main_table="scores",
    columns=COLUMNS,
    evaluation=PROTOCOL,
    warm_up=WarmUp(options=_suggested_seeds),
    account_scores=_sides,
)
