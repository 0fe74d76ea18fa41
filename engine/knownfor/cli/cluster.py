"""The option of the commands whose work can be spread over a cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from knownfor.cli.options import opened

if TYPE_CHECKING:
    from knownfor.api import Workspace

Cluster = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Send the data to this Dask scheduler, for fits or chains that can run apart."),
]


@contextmanager
def opened_with(folder: Path | None, cluster: str | None) -> Iterator["Workspace"]:
    with opened(folder) as study:
        study.cluster = cluster
        yield study
