"""The commands that share results, and those that protect the people in them."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from knownfor.cli.options import Folder, Topic, destination, opened
from knownfor.cli.output import printable, remark, write_or_print
from knownfor.core.errors import InputError
from knownfor.output.export.destination import EXPORT_ENDINGS, REPORT_ENDINGS

Pseudonyms = Annotated[
    bool | None,
    Option("--pseudonyms/--no-pseudonyms", help="This once. Default: as `knownfor pseudonyms` says."),
]


def export(
    what: Annotated[
        str, Argument(help="accounts, posts, stances, experts, cells, list-network, repost-network, or a run's id.")
    ],
    workspace: Folder = None,
    table: Annotated[str | None, Option(metavar="NAME", help="Which of a run's tables. Default: its main one.")] = None,
    topic: Topic = None,
    grid: Annotated[float | None, Option(metavar="DEGREES", help="The side of a cell. Default: 1.")] = None,
    scores: Annotated[
        list[str] | None, Option(metavar="RUN", help="Score a network's nodes by this run. Default: the current ones.")
    ] = None,
    pseudonyms: Pseudonyms = None,
    out: Annotated[
        Path | None, destination(EXPORT_ENDINGS, "Write it as .csv, .parquet, .xlsx, .geojson or .gexf.")
    ] = None,
) -> None:
    """Write accounts, posts, maps, networks, or a table of a saved run."""
    with opened(workspace) as study:
        prepared = study.prepare_export(what, table=table, topic=topic, grid=grid, scores=scores, pseudonyms=pseudonyms)
    write_or_print(prepared, out, list(prepared.table.columns[:6]))


def report(
    results: Annotated[
        list[str] | None,
        Argument(metavar="[RESULT...]", help="`atlas` and runs' ids. Default: the Atlas and each task's current run."),
    ] = None,
    workspace: Folder = None,
    topic: Annotated[str | None, Option(metavar="T", help="The Atlas's topic.")] = None,
    grid: Annotated[float | None, Option(metavar="DEGREES", help="The side of the Atlas's cells.")] = None,
    title: Annotated[str | None, Option(metavar="TEXT")] = None,
    pseudonyms: Pseudonyms = None,
    names: Annotated[bool, Option("--names", help="Name each side's leading authors in a dispute.")] = False,
    out: Annotated[Path, destination(REPORT_ENDINGS, "The file to write.")] = Path("knownfor-report.html"),
) -> None:
    """Write one offline HTML file with figures, maps, tables and methods."""
    with opened(workspace) as study:
        uses_pseudonyms = study.pseudonyms() if pseudonyms is None else pseudonyms
        study.report(out, results or None, topic=topic, grid=grid, title=title, pseudonyms=uses_pseudonyms, names=names)
    remark(f"Wrote the report to {out}. It {'uses pseudonyms' if uses_pseudonyms else 'names accounts'}.")


def pseudonyms(
    switch: Annotated[Literal["on", "off"] | None, Argument(help="Leave it out to see which it is.")] = None,
    workspace: Folder = None,
    who: Annotated[str | None, Option(metavar="PSEUDONYM", help="Print the id behind a pseudonym.")] = None,
) -> None:
    """Use pseudonyms in every table, download and report of this workspace."""
    with opened(workspace) as study:
        on = study.pseudonyms(None if switch is None else switch == "on")
        answer = "on" if on else "off"
        if who is not None:
            answer = study.identify(who)
    typer.echo(printable(answer))
    if switch == "on":
        remark(f"The key stays in {study.folder}. Share the files that you export, never that folder.")


def erase(
    account: Annotated[str, Argument(help="An id or a handle.")],
    workspace: Folder = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Remove one account from the data and from every saved run, for good."""
    if not yes:
        with opened(workspace) as study:
            planned = study.erase(account, preview=True)
        if not sys.stdin.isatty():
            raise InputError(f"This would erase {planned}. It cannot be undone, so add --yes to go ahead.")
        remark(f"This erases {planned}. It cannot be undone.")
        if not typer.confirm("Erase?", err=True):
            raise InputError("Nothing was erased.")
    with opened(workspace) as study:
        erased = study.erase(account)
    typer.echo(printable(f"Erased {erased}."))
    remark("Your source files, backups and earlier exports still hold the account.")
