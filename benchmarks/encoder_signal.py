"""Whether the text encoder helps the default known-for and recommend models, on listings that are hidden from them.

python benchmarks/encoder_signal.py WORKSPACE

Each account gets the mean vector of its posts among a sample of 3,000 texts. It needs `knownfor encoder get`.
"""

import sys
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

import knownfor
from knownfor.core.progress import silent
from knownfor.features.meanings import choose_posts, encode_texts
from knownfor.features.signals import FeatureBlock, Signal, SignalSet, write_values
from knownfor.tasks.known_for.blend import signals as known_for
from knownfor.tasks.recommend.blend import signals as recommend

MOST_TEXTS = 3000
SPLITS = 2


def unit(vectors: np.ndarray) -> np.ndarray:
    return (vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)).astype(np.float32)


def account_meanings(study: knownfor.Workspace) -> np.ndarray:
    data = study.dataset("posts")
    posts = pd.DataFrame({"author": data.posts.author, "text": data.posts.text})
    posts = posts.iloc[choose_posts(data.posts.text, data.posts.author, MOST_TEXTS)]
    vectors = encode_texts(posts.text.tolist(), data.cache, silent)
    sums = np.zeros((len(data.accounts), vectors.shape[1]))
    np.add.at(sums, posts.author, vectors - vectors.mean(axis=0))
    return unit(sums)


def added_blocks(meanings: np.ndarray) -> dict[str, FeatureBlock]:
    def like_their_members(pairs: Any) -> np.ndarray:
        return (unit(pairs.queries.members @ meanings)[pairs.query] * meanings[pairs.account]).sum(axis=1)

    def like_them(pairs: Any) -> np.ndarray:
        return ((pairs.queries.identity @ meanings)[pairs.query] * meanings[pairs.account]).sum(axis=1)

    def tags_by_meaning(block: Any) -> np.ndarray:
        tags = block.sources.tags
        regression = Ridge(alpha=1).fit(meanings[tags.tagged], tags.given[tags.tagged].toarray())
        return (meanings[block.accounts] @ regression.coef_.T).astype(np.float32)

    likeness = [
        Signal("means like their members", "text", like_their_members),
        Signal("means alike", "text", like_them),
    ]
    regression = Signal("meaning", "words", known_for.TagScore(tags_by_meaning))
    roots = known_for.SIGNALS.blocks[0]
    return {
        "recommend": FeatureBlock(likeness, write_values),
        "known-for": FeatureBlock([regression], roots.write, start_weight=roots.start_weight),
    }


def compare(study: knownfor.Workspace, meanings: np.ndarray) -> None:
    usual: dict[str, SignalSet] = {"recommend": recommend.SIGNALS, "known-for": known_for.SIGNALS}
    for task, block in added_blocks(meanings).items():
        model = type(study.tasks()[task].preset("blend").model)
        for name, signals in {"without": usual[task], "with": SignalSet([*usual[task].blocks, block])}.items():
            model.signals = signals
            earlier = {run.id for run in study.saved_runs()}
            rows = pd.concat([study.compare(task, ["blend"], seed=seed) for seed in range(SPLITS)])
            metric = next(column for column in ("ndcg@10", "precision@5") if column in rows)
            print(f"{task} {name} the encoder, {metric}: {rows[metric].round(4).tolist()}", flush=True)
            # A saved run does not know of the added signal, and would answer for the other variant.
            for run in study.saved_runs():
                if run.id not in earlier:
                    study.delete_run(run.id)


if __name__ == "__main__":
    workspace = knownfor.Workspace(sys.argv[1])
    compare(workspace, account_meanings(workspace))
