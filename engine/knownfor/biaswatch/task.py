"""The biaswatch task: seeds, themes, anchors, and a score for every author."""

import re
from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import Field, field_validator, model_validator

from knownfor.biaswatch.corpus import Corpus
from knownfor.biaswatch.propagation import Propagation
from knownfor.biaswatch.seeds import find_hashtags, hashtag_table
from knownfor.biaswatch.themes import Sides, anchors, expand_by_information_gain
from knownfor.dataset import Dataset
from knownfor.model import Result, Settings
from knownfor.progress import Progress, portion
from knownfor.text.tokens import fold


class Options(Settings):
    pro: list[str] = Field(min_length=1)
    anti: list[str] = Field(min_length=1)

    @field_validator("pro", "anti", mode="before")
    @classmethod
    def _hashtags(cls, given: Any) -> list[str]:
        text = given if isinstance(given, str) else " ".join(given)
        return sorted(set(re.split(r"[#,\s]+", fold(text))) - {""})

    @model_validator(mode="after")
    def _opposed(self) -> Self:
        for name in sorted(set(self.pro) & set(self.anti)):
            raise ValueError(f"#{name} cannot be a seed of both sides. Give each side hashtags of its own")
        return self


def answer(data: Dataset, model: Propagation, options: Options, seed: int, progress: Progress) -> Result:
    data.need_posts()
    progress(0, "Reading the posts")
    corpus = Corpus(data.posts)
    seeds = Sides(find_hashtags(corpus, options.pro), find_hashtags(corpus, options.anti))
    progress(0.2, "Expanding the seeds")
    themes = expand_by_information_gain(corpus, seeds, model.themes)
    labels = anchors(corpus, themes)
    scores = model.fit(corpus, labels, seed, portion(progress, 0.5, 1))
    table = data.accounts.describe(corpus.authors)
    table.insert(1, "score", scores)
    table["anchor"] = labels
    return Result({"scores": table, "themes": hashtag_table(corpus).loc[themes.both]})
