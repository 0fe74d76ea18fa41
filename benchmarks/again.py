"""What a second question costs beside the first, on a synthetic world: python benchmarks/again.py [WORLD]"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
from scale import WORLDS
from timing import medians, print_machine, whole_process

from knownfor import Workspace
from knownfor.features.corpus import Corpus
from knownfor.synthetic.world import generate

_SEEDS = ("carfreecentre", "letusdrive")
_OTHER_SEEDS = ("streetsforpeople", "nocarban")
_LABELS_A_ROUND = 20
_ADDED_POSTS = 100


def seconds(work: Callable[[], object]) -> float:
    return medians({"work": work}, rounds=1)["work"]


def show(question: str, taken: float, first: float) -> None:
    print(f"{question:44} {taken:7.2f} s, {taken / first:5.2f} of {first:.2f} s", flush=True)


def dispute(study: Workspace, stances: pd.DataFrame) -> None:
    first = seconds(lambda: study.biaswatch(*_SEEDS))
    show("other seeds", seconds(lambda: study.biaswatch(*_OTHER_SEEDS)), first)
    result = study.dispute(*_SEEDS)
    show("polarisation", seconds(lambda: result.polarisation), first)
    show("stability", seconds(lambda: study.stability(result)), first)
    study.label(stances.head(_LABELS_A_ROUND), *_SEEDS)
    show("a round of labels", seconds(lambda: study.biaswatch(*_SEEDS)), first)


def models(study: Workspace) -> None:
    first = seconds(study.recommend)
    member = study.recommend(k=1).expert_id.iloc[0]
    show("find --like", seconds(lambda: study.find_experts(like=member)), first)
    first = seconds(study.geo_topic)
    started = time.perf_counter()
    inspection = study.inspect_geo_topic()
    inspection.map(member, inspection.tags(member).tag.iloc[0])
    show("the first geo-topic map", time.perf_counter() - started, first)


def saved_answers(study: Workspace) -> None:
    """Whole commands, beside `knownfor info`."""
    curator = study.recommend(k=1).account_id.iloc[0]
    commands = ["info", f"recommend --account {curator}", "recommend", "geo-topic"]
    commands.append(f"biaswatch --pro {_SEEDS[0]} --anti {_SEEDS[1]}")
    taken = medians(
        {words: partial(whole_process, "knownfor", *words.split(), "-w", study.folder) for words in commands}
    )
    for words in commands[1:]:
        show(words[:40], taken[words], taken["info"])


def more_posts(study: Workspace, posts: pd.DataFrame) -> None:
    def tokenising() -> float:
        corpus = Corpus.of(study.dataset("posts"))
        return seconds(lambda: corpus.tokens)

    study.import_data(posts.assign(text=posts.text + " " + posts.post_id))  # Real posts seldom repeat each other.
    first = tokenising()
    study.import_data(posts.head(_ADDED_POSTS).drop(columns="post_id").assign(text=lambda new: new.text + " again"))
    show(f"tokens after {_ADDED_POSTS} more posts", tokenising(), first)


def main() -> None:
    print_machine()
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("sample", *(sys.argv[1:] or ["1M"])):  # The sample also compiles the kernels.
            print(name)
            tables = generate(*WORLDS[name])
            study = Workspace(Path(scratch, name))
            study.import_data(*tables.values())
            dispute(study, tables["stances"])
            models(study)
            saved_answers(study)
            more_posts(Workspace(Path(scratch, f"{name} posts")), tables["posts"])


if __name__ == "__main__":
    main()
