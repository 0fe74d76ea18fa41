"""What exports and the report ask of the API. `Workspace` provides it, from the layer that is built on this one."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from knownfor.core.files import data_folder

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.core.data_version import DataVersion
    from knownfor.core.progress import Progress
    from knownfor.core.run import Run
    from knownfor.core.settings import Part
    from knownfor.core.task import AnyTask
    from knownfor.data.dataset import Dataset
    from knownfor.insights.conversation.conversation import Conversation
    from knownfor.tasks.biaswatch.dispute import Dispute
    from knownfor.workspace.summary import PastImport


class Study(Protocol):
    folder: Path
    progress: Progress

    def info(self) -> dict[str, int]: ...
    def imports(self) -> list[PastImport]: ...
    def data_version(self) -> DataVersion: ...
    def dataset(self, *parts: Part) -> Dataset: ...
    def accounts(self) -> pd.DataFrame: ...
    def posts(self) -> pd.DataFrame: ...
    def stances(self) -> pd.DataFrame: ...
    def tasks(self) -> Mapping[str, AnyTask]: ...
    def saved_runs(self) -> list[Run]: ...
    def current_runs(self) -> list[Run]: ...
    def run(self, run_id: str) -> Run: ...
    def result(self, run_id: str, table: str | None = None) -> pd.DataFrame: ...
    def dispute_of(self, run: Run) -> Dispute: ...
    def conversation(self, dispute: Dispute | None = None, *, encoder: bool = True) -> Conversation: ...
    def check_stance(self, dispute: Dispute, stances: str | None = None) -> pd.DataFrame: ...


def sample_folder(edition: str) -> Path:
    """Where one edition of the bundled sample has its workspace."""
    return data_folder() / f"sample-{edition}"


def is_sample(study: Study) -> bool:
    """Whether it is the bundled sample, in any edition."""
    edition = study.folder.name.rpartition("-")[2]
    return study.folder == sample_folder(edition)
