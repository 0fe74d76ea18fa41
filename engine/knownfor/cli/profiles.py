"""The profile commands."""

from typing import Annotated, Literal

from typer import Argument, Option

from knownfor.cli.options import Changes, Cluster, Folder, Model, Out, Seed, opened, settings
from knownfor.cli.output import SHOWN_ROWS, show_result

Account = Annotated[str | None, Option(metavar="A", help="Only this account, by id or handle.")]


def known_for(
    workspace: Folder = None,
    k: Annotated[int, Option("-k", metavar="N", help="How many tags for each account.")] = 5,
    account: Account = None,
    tag: Annotated[str | None, Option(metavar="T", help="Only the accounts for which this tag is likely.")] = None,
    unlisted: Annotated[bool, Option("--unlisted", help="Only accounts that are on no list.")] = False,
    model: Model = None,
    seed: Seed = 0,
    changes: Changes = None,
    out: Out = None,
) -> None:
    """Predict what each account is known for, also if nobody has listed it."""
    with opened(workspace) as study:
        table = study.known_for(k, account, tag, unlisted, model, seed, settings(changes))
    shown = ["account_id", "handle", "rank", "tag", "probability", "likely", "tag_curators", "evidence"]
    show_result(table, out, shown, most=k if account else SHOWN_ROWS)


def geo_topic(
    workspace: Folder = None,
    k: Annotated[int, Option("-k", metavar="N", help="How many pairs for each member.")] = 10,
    account: Account = None,
    model: Model = None,
    seed: Seed = 0,
    changes: Changes = None,
    cluster: Cluster = None,
    out: Out = None,
) -> None:
    """Predict where each member is known for what, beyond the listings."""
    with opened(workspace, cluster) as study:
        table = study.geo_topic(k, account, model, seed, settings(changes))
    shown = ["account_id", "handle", "rank", "tag", "place", "latitude", "longitude", "score", "score_sd"]
    show_result(table, out, shown, most=k if account else SHOWN_ROWS)


def similarity(
    view: Annotated[Literal["distance", "nearness", "followers", "correlations"], Argument()],
    workspace: Folder = None,
    grid: Annotated[float, Option(metavar="DEGREES", help="The side of a cell.")] = 2.5,
    out: Out = None,
) -> None:
    """Show whether near members, and those who share followers, have like geo-topic profiles."""
    with opened(workspace) as study:
        table = study.profile_similarity(view, grid)
    show_result(table, out)
