"""The biaswatch task: any estimator's scores for every author, with the themes and the evidence."""

import re
from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import field_validator, model_validator

from knownfor.biaswatch.corpus import Corpus, PostFilter
from knownfor.biaswatch.discovery import theme_table
from knownfor.biaswatch.estimators.base import Debate, Estimator
from knownfor.biaswatch.seeds import find_hashtags, seed_warnings
from knownfor.biaswatch.themes import Sides, anchors
from knownfor.dataset import Dataset
from knownfor.model import Result
from knownfor.progress import Progress, portion
from knownfor.text.tokens import fold


def hashtag_names(given: Any) -> list[str]:
    """Hashtags as people type them, in one spelling and order."""
    text = given if isinstance(given, str) else " ".join(given or [])
    return sorted(set(re.split(r"[#,،、\s]+", fold(text))) - {""})


class Options(PostFilter):
    pro: list[str]
    anti: list[str]
    drop: list[str] = []  # noqa: RUF012
    """Generic or hijacked hashtags, which must not count as themes."""

    _spelt = field_validator("pro", "anti", "drop", mode="before")(hashtag_names)

    @model_validator(mode="after")
    def _opposed(self) -> Self:
        if not self.pro or not self.anti:
            raise ValueError("Each side needs a seed. Give a hashtag for pro and one for anti")
        for name in sorted(set(self.pro) & set(self.anti)):
            raise ValueError(f"#{name} cannot be a seed of both sides. Give each side hashtags of its own")
        for name in sorted(set(self.pro + self.anti) & set(self.drop)):
            raise ValueError(f"#{name} cannot be both a seed and dropped. Take it out of one")
        return self

    def debate(self, corpus: Corpus) -> Debate:
        pro, anti, dropped = (find_hashtags(corpus, names) for names in (self.pro, self.anti, self.drop))
        return Debate(corpus, Sides(pro, anti), dropped)


def answer(data: Dataset, model: Estimator, options: Options, seed: int, progress: Progress) -> Result:
    progress(0, "Reading the posts")
    corpus = options.corpus(data)
    debate = options.debate(corpus)
    anchoring, estimate = model.fit(debate, seed, portion(progress, 0.2, 0.9))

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
    tables = {"scores": table, "themes": theme_table(debate, anchoring, side, model.themes)}
    if estimate.post_leans is not None:
        tables["post_leans"] = pd.DataFrame({"lean": estimate.post_leans.astype(np.float32)})
    return Result(tables, seed_warnings(corpus, debate.seeds, scores if model.follows_seeds else np.zeros(len(scores))))
