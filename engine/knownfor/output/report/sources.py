"""What a report's sections are made from. Tables and words reach them only through here, so pseudonyms hold."""

from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from knownfor.core.run import Run
from knownfor.core.settings import Part
from knownfor.data.dataset import Dataset
from knownfor.output.export.pseudonyms import Pseudonyms
from knownfor.output.study import Study


@dataclass(frozen=True)
class Sources:
    study: Study
    pseudonyms: Pseudonyms | None
    _datasets: dict[tuple[Part, ...], Dataset] = field(default_factory=dict)

    @cached_property
    def fingerprint(self) -> str:
        return self.study.fingerprint()

    def is_current(self, run: Run) -> bool:
        return run.record.fingerprint == self.fingerprint

    def caveats(self, run: Run) -> list[str]:
        older = "Fitted on older data. The workspace has changed since, so a new run may give another result."
        return [] if self.is_current(run) else [older]

    def dataset(self, *parts: Part) -> Dataset:
        """For working out tables, which must then pass through `shown`."""
        if parts not in self._datasets:
            self._datasets[parts] = self.study.dataset(*parts)
        return self._datasets[parts]

    def shown(self, frame: pd.DataFrame) -> pd.DataFrame:
        return self.pseudonyms.table(frame) if self.pseudonyms else frame

    def word(self, word: str) -> str:
        return str(self.pseudonyms.words(pd.Series([word]))[0]) if self.pseudonyms else word

    def note(self, note: str) -> str:
        return self.pseudonyms.note(note) if self.pseudonyms else note


def labelled(frame: pd.DataFrame, role: str = "account") -> pd.DataFrame:
    """With a `label` for the account or the expert of each row: its handle if the table has one, or else its id."""
    ids, handles = frame[f"{role}_id"], frame.get("handle" if role == "account" else f"{role}_handle")
    if handles is None:
        return frame.assign(label=ids)
    return frame.assign(label=("@" + handles.astype("str").str.removeprefix("@")).fillna(ids))
