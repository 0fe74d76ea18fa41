"""The command that measures locality."""

from typing import Annotated

from typer import Option

from knownfor.cli.options import Folder, Out, Topic, opened
from knownfor.cli.output import show_result


def locality(
    workspace: Folder = None,
    topic: Topic = None,
    grid: Annotated[float, Option(metavar="DEGREES", help="The side of a cell.")] = 1.0,
    out: Out = None,
) -> None:
    """Measure how widely each expert is known."""
    with opened(workspace) as study:
        table = study.locality(topic, grid)
    show_result(table, out, ["account_id", "handle", "curators", "entropy", "spread_miles", "city"])
