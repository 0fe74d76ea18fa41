"""What commands print. Results go to standard output, and everything about them to standard error."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich import box
from rich import progress as bars
from rich.console import Console
from rich.table import Table
from rich.text import Text

from knownfor.core.progress import Progress

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.output.export.content import Export

SHOWN_ROWS = 20
_JOINERS = "\u200c\u200d"
"""Unseen, but part of the spelling of Persian words and of emoji."""
WORKSPACE: ContextVar[Path | None] = ContextVar("workspace")
"""The running command's `--workspace`. That option sets it, so no command can forget the pseudonym switch."""


def printable(text: str) -> str:
    """On one line, and without the control characters through which a file's text could steer a terminal."""
    return "".join(letter if letter.isprintable() or letter in _JOINERS else " " for letter in text)


def remark(text: str) -> None:
    sys.stderr.write(printable(text) + "\n")


def print_rows(rows: Sequence[Mapping[str, Any]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name, value in rows[0].items():
        table.add_column(name, justify="right" if isinstance(value, int | float) else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(_cell(value)) for value in row.values()))
    Console(width=None if sys.stdout.isatty() else 1000).print(table)


def deliver(
    frame: "pd.DataFrame", out: Path | None, columns: Sequence[str] | None = None, most: int = SHOWN_ROWS
) -> None:
    """Give a command's result, under pseudonyms if its workspace uses them."""
    from knownfor.api import Workspace

    hand_over(Workspace(WORKSPACE.get()).prepare_export(frame), out, columns, most)


def hand_over(
    prepared: "Export", out: Path | None, columns: Sequence[str] | None = None, most: int = SHOWN_ROWS
) -> None:
    """Write the whole prepared to `out` or, without one, print the first rows of its main columns."""
    from knownfor.output.export.tables import has_long_ids

    frame = prepared.table
    if out:
        prepared.write(out)
    for note in frame.attrs.get("notes", []):
        remark(note)
    saved = f" Saved as run {frame.attrs['run']}." if "run" in frame.attrs else ""
    if out:
        remark(f"Wrote {len(frame):,} {'rows' if prepared.nodes is None else 'edges'} to {out}.{saved}")
        if out.suffix.lower() == ".csv" and has_long_ids(frame):
            remark("Excel would round these long ids on opening a CSV file. For Excel, write .xlsx.")
        return
    if len(frame):
        shown = frame.head(most)[[name for name in columns or frame if name in frame]].dropna(axis=1, how="all")
        print_rows(shown.astype(object).where(shown.notna(), None).to_dict("records"))
    if len(frame) > most:
        remark(f"{most} of {len(frame):,} rows. --out FILE writes them all, with every column.{saved}")
    elif saved or not len(frame):
        remark(saved.strip() or "No rows.")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    columns = (bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.TimeElapsedColumn())
    with bars.Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Working", total=1)
        yield lambda done, step: bar.update(task, completed=done, description=printable(step))


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return "" if value is None else printable(str(value))
