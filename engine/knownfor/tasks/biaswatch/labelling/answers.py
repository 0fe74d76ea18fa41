"""A dispute's labels and draws, for the authors of one run."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from knownfor.data.labels import LabelLog, SeedNames


@dataclass(frozen=True)
class Draws:
    """Authors in the order in which they were drawn for labelling."""

    authors: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    """An author whom the run's filter leaves out is -1."""
    chances: np.ndarray = field(default_factory=lambda: np.empty(0))
    """The chance that each draw had of picking its author, given the draws before it."""
    frame_size: int = 0
    """How many authors they were drawn from."""

    def __len__(self) -> int:
        return len(self.authors)


@dataclass(frozen=True)
class Answers:
    labels: np.ndarray
    """1, -1 or 0 for each author, or NaN if there is no label or it says "cannot tell"."""
    seen: np.ndarray
    """Marks the authors who have any label, "cannot tell" included."""
    draws: Draws
    draws_before: np.ndarray
    """For each labelled author, how many draws had been made before their first label."""

    @classmethod
    def of(cls, log: LabelLog, seeds: SeedNames, authors: pd.Index, until: int | None = None) -> "Answers":
        """A draw speaks for these authors only if every one of them could have been drawn."""
        dispute = log.of_dispute(seeds, until)
        labels = dispute.labels.set_index("account_id")
        frames = {number: log.frames[number] for number in dispute.draws.frame.unique()}
        covering = {number: len(frame) for number, frame in frames.items() if _covers(frame, authors)}
        valid = dispute.draws[dispute.draws.frame.isin(list(covering))].drop_duplicates("account_id")
        draws = Draws(
            authors.get_indexer(valid.account_id), valid.chance.to_numpy(float), max(covering.values(), default=0)
        )
        own = labels.reindex(authors)
        draws_before = np.searchsorted(valid.event.to_numpy(float), own.first_event.to_numpy(float))
        return cls(own.stance.to_numpy(float), own.first_event.notna().to_numpy(), draws, draws_before)

    @property
    def waiting(self) -> np.ndarray:
        """The authors who were drawn and have not been looked at yet, in their order."""
        drawn = self.draws.authors[self.draws.authors >= 0]
        return drawn[~self.seen[drawn]]

    @property
    def sample(self) -> Draws:
        """The draws up to the last one that was answered. Any that were skipped before it count as "cannot tell"."""
        authors = self.draws.authors
        end = np.flatnonzero((authors >= 0) & self.seen[authors]).max(initial=-1) + 1
        return Draws(authors[:end], self.draws.chances[:end], self.draws.frame_size)


def _covers(frame: pd.Index, authors: pd.Index) -> bool:
    """pandas' own `isin` turns every id into a Python object, which takes seconds."""
    return bool(pc.all(pc.is_in(pa.array(authors), pa.array(frame))).as_py())
