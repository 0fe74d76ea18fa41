"""Layouts: which column of a spreadsheet gives which column of a table. They are data, in `layouts/*.toml`."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from knownfor.data.tables import COLUMNS, REQUIRED
from knownfor.ingest.batch import Batch, Origin, blanked, holds
from knownfor.ingest.mapping.conversions import completed, conversion, known, without_openings
from knownfor.ingest.mapping.rounding import ROUNDED_ID, rounded

OWNER = "{owner}"
"""In place of a column: the answer to whose file it is."""

Recipe = tuple[tuple[str, tuple[str, ...]], ...]
"""Columns of a file, each with its conversions. The first that has a value in a row gives it."""


@dataclass(frozen=True)
class Output:
    table: str
    columns: dict[str, Recipe]
    context: bool
    literal: bool | None
    """Only for the users' own tables, or only for others."""
    when: Recipe
    unless: Recipe
    rt_openings: Recipe
    """Where "RT @handle:" marks a repost: in the rows that have this or, if the file has no such column, in all."""


@dataclass(frozen=True)
class Layout:
    name: str
    outputs: list[Output]
    platform: str | None = None
    signature: list[str] = field(default_factory=list)
    """A header with all of these columns has this layout."""
    headerless: dict[str, str] = field(default_factory=dict)
    """For a file without a header: a name for each column, and the pattern of its cells."""
    roles: dict[str, list[str]] = field(default_factory=dict)
    needs: list[list[str]] = field(default_factory=list)
    note: str = ""

    @property
    def sources(self) -> list[str]:
        """The columns that it reads."""
        recipes = [
            recipe for out in self.outputs for recipe in (*out.columns.values(), out.when, out.unless, out.rt_openings)
        ]
        read = (name for recipe in recipes for column, steps in recipe for name in (column, *_added(steps)))
        return list(dict.fromkeys(read))


@cache
def layouts() -> list[Layout]:
    files = sorted(Path(__file__).with_name("layouts").glob("*.toml"))
    declared = [layout for file in files for layout in tomllib.loads(file.read_text(encoding="utf-8"))["layout"]]
    return [Layout(outputs=list(map(_output, layout.pop("rows"))), **layout) for layout in declared]


def _output(declared: dict[str, Any]) -> Output:
    table, context, literal = declared.pop("table"), declared.pop("context", False), declared.pop("literal", None)
    conditions = [_recipe(declared.pop(name, [])) for name in ("when", "unless", "rt_openings")]
    return Output(table, {name: _recipe(text) for name, text in declared.items()}, context, literal, *conditions)


def _recipe(declared: str | list[str]) -> Recipe:
    steps = [re.split(" > ", text) for text in ([declared] if isinstance(declared, str) else declared)]
    return tuple((column, tuple(conversions)) for column, *conversions in steps)


def apply(layout: Layout, origin: Origin, cells: Mapping[str, Any], platform: str | None) -> Iterator[Batch]:
    """`cells` has the columns of `layout.sources` that the file has, with `line` and `problem`."""
    for output in layout.outputs:
        if output.literal not in (None, origin.literal):
            continue
        made = {name: _column(recipe, cells, origin, output, name) for name, recipe in output.columns.items()}
        if origin.literal:
            made.pop("platform", None)
        if platform and "platform" in COLUMNS[output.table]:
            made["platform"] = pa.repeat(platform, len(cells["line"]))
        columns = {name: values for name, values in made.items() if values is not None}
        if not set(REQUIRED[output.table]) <= set(columns):
            continue
        if output.context and set(columns) <= {"account_id", "platform"}:
            continue
        if output.rt_openings and "text" in columns:
            authors, columns["text"] = without_openings(columns["text"], _filled(output.rt_openings, cells, True))
            columns["repost_of_author_id"] = pc.coalesce(columns.get("repost_of_author_id", authors), authors)
        table = pa.table({**columns, "line": cells["line"], "problem": cells["problem"]})
        if output.when or output.unless:
            table = table.filter(
                pc.and_not(_filled(output.when, cells, not output.when), _filled(output.unless, cells, False))
            )
        if len(table):
            yield Batch(origin, output.table, table, output.context)


def _filled(recipe: Recipe, cells: Mapping[str, Any], otherwise: bool) -> pa.ChunkedArray:
    """Which rows have a value; `otherwise` is for a file that has none of the recipe's columns."""
    values = [_converted(known(cells[column]), steps, cells) for column, steps in recipe if column in cells]
    return pc.is_valid(pc.coalesce(*values)) if values else pa.repeat(otherwise, len(cells["line"]))


def _column(recipe: Recipe, cells: Mapping[str, Any], origin: Origin, output: Output, name: str) -> Any:
    kind = COLUMNS[output.table][name]
    present = [(column, steps) for column, steps in recipe if column in cells]
    if not present:
        return None
    # "None" or "NA" may be somebody's name, so such marks are only missing values where a row can do without.
    needed = name in (*REQUIRED[output.table], "curator_id")
    choices = []
    for at, (column, steps) in enumerate(present, start=1):
        as_written = kind in ("label", "text") or (needed and at == len(present))
        choices.append(_converted(cells[column] if as_written else known(cells[column]), steps, cells))
    if len(choices) == 1:
        return choices[0]
    if kind not in ("account", "id"):
        return pc.coalesce(*choices)
    # An id that lost its digits gives way to any other means of telling who or what is meant.
    lost = [rounded(values) for values in choices]
    sound = pc.coalesce(*map(blanked, choices, lost))
    if not output.context and holds(pc.and_(lost[0], pc.is_valid(sound))):
        column = origin.columns.get(present[0][0], present[0][0])
        origin.note(f"Ids in {column} were rounded by a spreadsheet, so other columns were used in their place.")
    return pc.coalesce(sound, *(pc.if_else(where, ROUNDED_ID, None) for where in lost if holds(where)))


def _added(steps: tuple[str, ...]) -> list[str]:
    return [step[1:] for step in steps if step.startswith("+")]


def _converted(values: Any, steps: tuple[str, ...], cells: Mapping[str, Any]) -> Any:
    """A step such as `+state` completes the values from that other column, if the file has it."""
    for step in steps:
        if not step.startswith("+"):
            values = conversion(step)(values)
        elif step[1:] in cells:
            values = completed(values, step[1:], known(cells[step[1:]]))
    return values
