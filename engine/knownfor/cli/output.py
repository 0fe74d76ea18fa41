"""What commands print. Results go to standard output, and everything about them to standard error."""

import io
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


def prepare_streams() -> None:
    """Pipes and files get UTF-8, where Windows would use a code page. A terminal shows "?" for what it lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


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


def show_result(
    frame: "pd.DataFrame", out: Path | None, columns: Sequence[str] | None = None, most: int = SHOWN_ROWS
) -> None:
    """Give a command's result, under pseudonyms if its workspace uses them."""
    from knownfor.api import Workspace

    write_or_print(Workspace(WORKSPACE.get()).prepare_export(frame), out, columns, most)


def write_or_print(
    export: "Export", out: Path | None, columns: Sequence[str] | None = None, most: int = SHOWN_ROWS
) -> None:
    """Writes the whole export to `out` or, without one, prints the first `most` rows of these columns."""
    frame = export.table
    if out:
        export.write(out)
    for note in frame.attrs.get("notes", []):
        remark(note)
    saved = f" Saved as run {frame.attrs['run']}." if "run" in frame.attrs and "passing" not in frame.attrs else ""
    if out:
        _confirm_writing(export, out, saved)
    else:
        _print_first_rows(frame, columns or list(frame), most, saved)


def _confirm_writing(export: "Export", out: Path, saved: str) -> None:
    from knownfor.output.export.tables import has_long_ids

    noun = "rows" if export.nodes is None else "edges"
    remark(f"Wrote {len(export.table):,} {noun} to {out}.{saved}")
    if out.suffix.lower() == ".csv" and has_long_ids(export.table):
        remark("Excel would round these long ids on opening a CSV file. For Excel, write .xlsx.")


def _print_first_rows(frame: "pd.DataFrame", columns: Sequence[str], most: int, saved: str) -> None:
    if frame.empty:
        remark(saved.strip() or "No rows.")
        return
    shown = frame.head(most)[[name for name in columns if name in frame]].dropna(axis=1, how="all")
    print_rows(shown.astype(object).where(shown.notna(), None).to_dict("records"))
    if len(frame) > most:
        remark(f"{most} of {len(frame):,} rows. --out FILE writes them all, with every column.{saved}")
    elif saved:
        remark(saved.strip())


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
