"""What a report's sections are made from. Tables and words reach them only through here, so pseudonyms hold."""

from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from knownfor.core.data_version import DataVersion
from knownfor.core.run import Run
from knownfor.core.settings import Part
from knownfor.core.task import AnyTask
from knownfor.data.dataset import Dataset
from knownfor.output.export.pseudonyms import Pseudonyms
from knownfor.output.figures.palette import LIGHT
from knownfor.output.study import Study
from knownfor.running.registry import main_table

PALETTE = LIGHT
"""A report is made to be printed too."""
FEWEST_FOR_A_HEADLINE = 30
"""A headline states a finding only if it rests on this many accounts."""


@dataclass(frozen=True)
class Sources:
    study: Study
    pseudonyms: Pseudonyms | None
    names_partisans: bool = False
    _datasets: dict[tuple[Part, ...], Dataset] = field(default_factory=dict)

    @cached_property
    def version(self) -> DataVersion:
        return self.study.data_version()

    def is_current(self, run: Run) -> bool:
        return run.is_on(self.version)

    def caveats(self, run: Run) -> list[str]:
        older = "Fitted on older data. The workspace has changed since, so a new run may give another result."
        return [] if self.is_current(run) else [older]

    def task(self, run: Run) -> AnyTask:
        """The one that the run fits, tests or compares."""
        return self.study.tasks()[run.request.about]

    def title(self, run: Run) -> str:
        return self.task(run).title

    def dataset(self, *parts: Part) -> Dataset:
        """For working out tables, which must then pass through `shown`."""
        if parts not in self._datasets:
            self._datasets[parts] = self.study.dataset(*parts)
        return self._datasets[parts]

    def shown(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The table as the reader may see it."""
        return self.pseudonyms.table(frame) if self.pseudonyms else frame

    def word(self, word: str) -> str:
        """A topic, tag or hashtag as the reader may see it."""
        return str(self.pseudonyms.words(pd.Series([word]))[0]) if self.pseudonyms else word

    def note(self, note: str) -> str:
        return self.pseudonyms.note(note) if self.pseudonyms else note


def first_rows(run: Run, count: int) -> tuple[pd.DataFrame, int]:
    """The top of a run's main table, and how many rows it has in all."""
    return run.head(main_table(run.request), count)
