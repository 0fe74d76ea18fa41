"""The commands that bring data in and count it."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from knownfor.cli.options import Folder, opened
from knownfor.cli.output import print_rows, printable, remark


def import_data(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Files, folders or zips.")],
    workspace: Folder = None,
    dates: Annotated[Literal["day-first", "month-first"] | None, Option(help="How to read 03/04/2020.")] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="Such as cp1250. Default: detected.")] = None,
) -> None:
    """Load listings, accounts, follows and posts: all of the files, or none."""
    with opened(workspace) as study:
        receipt = study.import_data(*paths, dates=dates, encoding=encoding)
    print_rows(receipt.rows())
    for line in receipt.remarks():
        typer.echo(printable(line))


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
