"""The commands that measure locality, and choose the unit of distances."""

from typing import Annotated

from typer import Argument, Option, echo

from knownfor.cli.options import Folder, Out, Topic, opened
from knownfor.cli.output import show_result
from knownfor.core import units


def locality(
    workspace: Folder = None,
    topic: Topic = None,
    grid: Annotated[float, Option(metavar="DEGREES", help="The side of a cell.")] = 1.0,
    out: Out = None,
) -> None:
    """Measure how widely each expert is known."""
    with opened(workspace) as study:
        table = study.locality(topic, grid)
    spread = "spread_km" if units.preferred() is units.Unit.KILOMETRES else "spread_miles"
    show_result(table, out, ["account_id", "handle", "curators", "locality", "entropy", spread, "city"])


def unit(
    name: Annotated[str | None, Argument(metavar="[mi|km]", help="Leave it out to see which it is.")] = None,
    workspace: Folder = None,
) -> None:
    """Give distances in miles or kilometres on pages, in printed tables and in reports."""
    with opened(workspace) as study:
        echo(study.distance_unit(name))
