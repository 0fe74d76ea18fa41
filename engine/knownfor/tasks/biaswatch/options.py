"""What the analyst says about a dispute: its posts and its seeds."""

from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from knownfor.data.labels import SeedNames
from knownfor.features.post_filter import PostFilter
from knownfor.text.grammar import typed_hashtags
from knownfor.text.seeds import shown, typed_seeds


class Options(PostFilter):
    pro: list[str]
    anti: list[str]
    drop: list[str] = []  # noqa: RUF012
    """Generic or hijacked hashtags, which must not count for either side."""
    labels_until: int = Field(0, ge=0)
    """The point in the log of labels up to which the fit learns from them. 0 is before the first."""
    encoder: str = ""
    """The name and the fingerprint of the text encoder that the fit uses, if it uses one."""

    _spelt = field_validator("pro", "anti", mode="before")(typed_seeds)

    @field_validator("drop", mode="before")
    @classmethod
    def _hashtags(cls, given: Any) -> list[str]:
        return typed_hashtags(given if isinstance(given, str) else " ".join(given or []))

    @model_validator(mode="after")
    def _opposed(self) -> Self:
        if not self.pro or not self.anti:
            raise ValueError('Each side needs a seed: a hashtag, an @account, a "phrase" or the domain of a link')
        if on_both := set(self.pro) & set(self.anti):
            raise ValueError(f"{shown(min(on_both))} cannot be a seed of both sides. Give each side seeds of its own")
        if dropped := set(self.pro + self.anti) & set(self.drop):
            raise ValueError(f"#{min(dropped)} cannot be both a seed and dropped. Take it out of one")
        return self

    @property
    def seed_names(self) -> SeedNames:
        return SeedNames(tuple(self.pro), tuple(self.anti))
