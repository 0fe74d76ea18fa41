"""The analyst's labels of who is on which side, as a log of everything that was labelled, unlabelled or asked about.

A label belongs to a dispute, which is known by its seeds. Nothing is overwritten, so a run can name the point in the
log that it learnt from, and be repeated from that point later.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from knownfor.text.grammar import fold
from knownfor.text.seeds import shown

Action = Literal["label", "remove", "draw"]
_EVENT_COLUMNS = ("event", "action", "account_id", "pro", "anti", "stance", "chance", "frame", "happened_at")
SEED_SEPARATOR = "\n"


@dataclass(frozen=True)
class SeedNames:
    pro: tuple[str, ...]
    anti: tuple[str, ...]

    @classmethod
    def stored_as(cls, pro: str, anti: str) -> "SeedNames":
        return cls(tuple(pro.split(SEED_SEPARATOR)), tuple(anti.split(SEED_SEPARATOR)))

    def __str__(self) -> str:
        return " against ".join(" + ".join(map(shown, side)) for side in (self.pro, self.anti))

    def swapped(self) -> "SeedNames":
        return SeedNames(self.anti, self.pro)

    def orientation(self, other: "SeedNames") -> int:
        """1 if both are the same dispute, -1 if they are with the sides swapped, and 0 if they are not.

        Two disputes are the same if they share a seed on each side.
        """
        return int(self._agrees_with(other)) - int(self._agrees_with(other.swapped()))

    def _agrees_with(self, other: "SeedNames") -> bool:
        return _overlap(self.pro, other.pro) and _overlap(self.anti, other.anti)


@dataclass(frozen=True)
class DisputeLabels:
    labels: pd.DataFrame
    """`account_id`, `stance`, `labelled_at` and `first_event`, oldest first. A stance of NaN is "cannot tell"."""
    draws: pd.DataFrame
    """`account_id`, `chance`, `frame` and `event` of the authors who were drawn for labelling, in that order."""
    version: int
    """The number of the last event that changed a label, or 0."""


@dataclass(frozen=True)
class LabelLog:
    events: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=list(_EVENT_COLUMNS)))
    frames: Mapping[int, pd.Index] = field(default_factory=dict)
    """The ids of all the authors that a draw was made from, by the number that the draw has as its `frame`."""

    def disputes(self) -> list[SeedNames]:
        """The seeds under which labels were given, the latest first."""
        given = self.events.loc[self.events.action == "label", ["pro", "anti"]][::-1].drop_duplicates()
        return [SeedNames.stored_as(*seeds) for seeds in given.itertuples(index=False)]

    def of_dispute(self, seeds: SeedNames, until: int | None = None) -> DisputeLabels:
        """The labels as they stood after the event `until`, turned so that 1 is the side of `seeds.pro`."""
        events = self.events if until is None else self.events[self.events.event <= until]
        position, distinct = pd.MultiIndex.from_frame(events[["pro", "anti"]]).factorize()
        orientation = np.array([seeds.orientation(SeedNames.stored_as(*own)) for own in distinct], int)[position]
        # Adding zero turns the -0 of a swapped "neither" into 0.
        events = events.assign(stance=events.stance.astype(float) * orientation + 0.0)[orientation != 0]

        changes = events[events.action != "draw"]
        latest = changes.drop_duplicates("account_id", keep="last")
        labels = latest[latest.action == "label"].rename(columns={"happened_at": "labelled_at"})
        labels["first_event"] = labels.account_id.map(changes.groupby("account_id").event.min())
        draws = events[events.action == "draw"].drop_duplicates(["account_id", "frame"])
        return DisputeLabels(
            labels[["account_id", "stance", "labelled_at", "first_event"]].reset_index(drop=True),
            draws[["account_id", "chance", "frame", "event"]].reset_index(drop=True),
            int(changes.event.max()) if len(changes) else 0,
        )


def _overlap(first: Sequence[str], second: Sequence[str]) -> bool:
    return not set(map(fold, first)).isdisjoint(map(fold, second))
