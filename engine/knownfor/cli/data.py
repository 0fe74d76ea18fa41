"""The commands that make data or bring it in, count it and take it out again."""

import json
from itertools import chain, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from knownfor.cli.options import Folder, Out, opened
from knownfor.cli.output import print_rows, printable, remark, show_result
from knownfor.core.errors import InputError, naming_disk_faults

if TYPE_CHECKING:
    from knownfor.data.receipt import Receipt
    from knownfor.ingest.preview import Preview

_SHOWN_LETTERS = 48
_LARGEST_SAMPLE = 100_000_000


def _answer(metavar: str, meaning: str) -> Any:
    return Option(metavar=metavar, help=meaning)


Paths = Annotated[list[Path], Argument(metavar="PATH...", help="Files, folders or zips.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="Such as cp1250. Default: detected.")]
Columns = Annotated[
    list[str] | None, Option("--column", metavar="ROLE=NAME", help="Map a column, by name or number. It is remembered.")
]
NoHeader = Annotated[bool, Option("--no-header", help="The first row is data; map the columns by number.")]


def _columns(pairs: list[str] | None) -> dict[str, str]:
    for pair in pairs or []:
        if "=" not in pair:
            raise InputError(f"--column {pair} names no role. Write it as ROLE=NAME, such as --column text=Message.")
    return dict(pair.split("=", 1) for pair in pairs or [])


def import_data(
    paths: Paths,
    workspace: Folder = None,
    dates: Annotated[Literal["day-first", "month-first"] | None, Option(help="How to read 03/04/2020.")] = None,
    encoding: Encoding = None,
    columns: Columns = None,
    no_header: NoHeader = False,
    platform: Annotated[str, _answer("NAME", "Where a spreadsheet's accounts are, such as reddit.")] = "",
    members_of: Annotated[str, _answer("LIST", "The accounts are on this list: its id, address or name.")] = "",
    list_name: Annotated[str, _answer("NAME", "That list's name, beside its id.")] = "",
    followers_of: Annotated[str, _answer("ACCOUNT", "The accounts follow this one: its id or handle.")] = "",
    followed_by: Annotated[str, _answer("ACCOUNT", "This account follows the accounts.")] = "",
    lists_with: Annotated[str, _answer("ACCOUNT", "This account is on each of the lists.")] = "",
    owner: Annotated[str, _answer("ACCOUNT", "Whose archive, posts, follows or lists these are.")] = "",
    as_is: Annotated[bool, Option("--as-is", help="Load accounts or lists without a tie to anything.")] = False,
    skip: Annotated[list[str] | None, Option(metavar="FILE", help="Leave out this file of a folder or zip.")] = None,
) -> None:
    """Load files of any known format: all of them, or none.

    In an answer, {digits} stands for the number in each file's name, and {stem} for the name without its ending.
    """
    with opened(workspace) as study:
        receipt = study.import_data(
            *paths,
            dates=dates,
            encoding=encoding,
            answers={name: {"skip": True} for name in skip or []},
            columns=_columns(columns),
            no_header=no_header,
            platform=platform,
            members_of=members_of,
            list_name=list_name,
            followers_of=followers_of,
            followed_by=followed_by,
            lists_with=lists_with,
            owner=owner,
            as_is=as_is,
        )
    print_receipt(receipt)


def print_receipt(receipt: "Receipt") -> None:
    if receipt.files:
        print_rows(receipt.rows())
    for line in receipt.remarks():
        typer.echo(printable(line))
    if receipt.number:
        remark(f"Stored as import {receipt.number}. `knownfor undo {receipt.number}` takes it away.")


def preview(
    paths: Paths,
    workspace: Folder = None,
    encoding: Encoding = None,
    columns: Columns = None,
    no_header: NoHeader = False,
) -> None:
    """Show how files would be read, and store nothing."""
    with opened(workspace) as study:
        previews = study.preview(*paths, encoding=encoding, columns=_columns(columns), no_header=no_header)
    if not previews:
        raise InputError("There is nothing to import: no file has rows of a format that Knownfor reads.")
    for file in previews:
        _show(file)


def _show(file: "Preview") -> None:
    from knownfor.ingest.mapping.matching import usual_layouts

    asked = file.question
    heading = f"{asked.text} {asked.remedy}" if asked else f"{file.source}: {file.table} ({file.format})"
    typer.echo(printable(heading))
    numbered = [f"{at} {name}" for at, name in enumerate(file.header, start=1)]
    rows = file.rows or [dict(zip(numbered, chain(cells, repeat("")), strict=False)) for cells in file.cells]
    if rows:
        print_rows([{printable(name): (cell or "")[:_SHOWN_LETTERS] for name, cell in row.items()} for row in rows])
    if file.columns:
        typer.echo(printable("Matched: " + ", ".join(f"{role}={name}" for role, name in file.columns.items())))
    for note in file.notes:
        typer.echo(printable(note))
    for table, layout in usual_layouts().items():
        if file.header and (asked or table == file.layout):
            needs = "; ".join(" or ".join(group) for group in layout.needs)
            typer.echo(f"Roles for {table} (needs {needs}): {', '.join(layout.roles)}")
    typer.echo()


def imports(workspace: Folder = None) -> None:
    """List the imports, newest first."""
    with opened(workspace) as study:
        history = study.imports()
    if not history:
        remark(f"Nothing has been imported into {study.folder} yet.")
        return
    print_rows(
        [
            {
                "import": past.receipt.number,
                "when (UTC)": f"{past.imported_at:%Y-%m-%d %H:%M}",
                "rows": past.receipt.loaded,
                "files": past.receipt.describe_sources(),
            }
            for past in history
        ]
    )


def undo(
    number: Annotated[int | None, Argument(help="From `knownfor imports`. Default: the latest.")] = None,
    workspace: Folder = None,
) -> None:
    """Take one import away. What other imports brought stays."""
    with opened(workspace) as study:
        receipt = study.undo(number)
    typer.echo(printable(f"Undid import {receipt.number}: {receipt.describe_sources()}."))


def lists(workspace: Folder = None, out: Out = None) -> None:
    """Show each list's loaded members against its declared size."""
    with opened(workspace) as study:
        table = study.lists()
    show_result(table, out)


def info(workspace: Folder = None, as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False) -> None:
    """Count what the workspace holds."""
    with opened(workspace) as study:
        counts = study.info()
    if as_json:
        typer.echo(json.dumps(counts))
    else:
        print_rows([{"what": name, "count": count} for name, count in counts.items()])
    if not counts["accounts"]:
        remark(f"Nothing has been imported into {study.folder} yet.")


def sample(
    folder: Annotated[Path, Argument(help="A new or empty folder.")],
    accounts: Annotated[int, Option(max=_LARGEST_SAMPLE)] = 2400,
    listings: Annotated[int, Option(max=_LARGEST_SAMPLE)] = 20_000,
    posts: Annotated[int, Option(max=_LARGEST_SAMPLE)] = 6000,
    seed: Annotated[int, Option(min=0)] = 0,
) -> None:
    """Write a fictional world of any size as CSV files. The defaults give the bundled sample."""
    from knownfor.synthetic.world import generate, write_world

    with naming_disk_faults(f"write to {folder}"):
        write_world(generate(accounts, listings, posts, seed), folder)
    remark(f"Wrote synthetic accounts, listings, follows, posts and stances to {folder}.")
