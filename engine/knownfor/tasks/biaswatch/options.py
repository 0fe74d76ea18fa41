"""What the analyst says about a dispute: its posts and its seeds."""

import re
from typing import Any, Self

from pydantic import field_validator, model_validator

from knownfor.features.corpus import Corpus, PostFilter
from knownfor.tasks.biaswatch.estimators.base import StanceInput
from knownfor.tasks.biaswatch.seeds import find_hashtags
from knownfor.tasks.biaswatch.themes import Sides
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

    def stance_input(self, corpus: Corpus) -> StanceInput:
        pro, anti, dropped = (find_hashtags(corpus, names) for names in (self.pro, self.anti, self.drop))
        return StanceInput(corpus, Sides(pro, anti), dropped)
