"""Options that several commands share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from knownfor.cli.output import WORKSPACE, progress_bar
from knownfor.core.errors import InputError
from knownfor.output.export.destination import TABLE_ENDINGS, checked_destination

if TYPE_CHECKING:
    from knownfor.api import Workspace


def destination(endings: Sequence[str], meaning: str) -> Any:
    """An option for a file, which is checked before the work so that a long fit does not end in a typing mistake."""

    def checked(path: Path | None) -> Path | None:
        return path and checked_destination(path, endings)

    return Option(metavar="FILE", callback=checked, help=meaning)


def _remembered(folder: Path | None) -> Path | None:
    WORKSPACE.set(folder)
    return folder


Folder = Annotated[
    Path | None,
    Option(
        "--workspace",
        "-w",
        metavar="DIR",
        callback=_remembered,
        help="The workspace. Default: one in your data folder.",
    ),
]
Out = Annotated[Path | None, destination(TABLE_ENDINGS, "Write the whole result as .csv, .parquet or .xlsx.")]
Model = Annotated[str | None, Option("--model", metavar="NAME", help="See `knownfor models`. Default: the best one.")]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same result.")]
Changes = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a setting; may be repeated.")]
Topic = Annotated[str | None, Option(metavar="T", help="Use only the listings on this topic.")]
Cluster = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Send the data to this Dask scheduler, for fits or chains that can run apart."),
]


def settings(changes: list[str] | None) -> dict[str, str]:
    pairs = [change.partition("=") for change in changes or []]
    for key, equals, _ in pairs:
        if not equals:
            raise InputError(f"--set {key} has no value. Write it as KEY=VALUE, such as --set factors=64.")
    return {key.strip().lower().replace("-", "_"): value.strip() for key, _, value in pairs}


@contextmanager
def opened(folder: Path | None, cluster: str | None = None) -> Iterator["Workspace"]:
    """The workspace, with a progress bar for as long as it is in use."""
    from knownfor.api import Workspace

    with progress_bar() as progress:
        yield Workspace(folder, progress, cluster)
