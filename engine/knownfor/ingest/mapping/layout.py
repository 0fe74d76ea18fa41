"""Layouts: which column of a spreadsheet gives which column of a table. They are data, in `layouts/*.toml`."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from knownfor.data.tables import COLUMNS, REQUIRED
from knownfor.ingest.batch import Batch, Origin, any_true, nulled
from knownfor.ingest.mapping.completions import COMPLETIONS
from knownfor.ingest.mapping.conversions import Cells, conversion, without_missing_marks, without_openings
from knownfor.ingest.mapping.rounding import ROUNDED_ID, rounded

OWNER = "{owner}"
"""In place of a column: the answer to whose file it is."""
_OUTPUT_KEYS = {"table", "context", "literal", "when", "unless", "rt_openings", "only", "else"}
"""In a layout's `rows`, every other key names a column."""


class Choice(NamedTuple):
    """A column of a file, and the conversions that it goes through."""

    column: str
    steps: tuple[str, ...]

    @property
    def columns_read(self) -> list[str]:
        return [self.column, *(step[1:] for step in self.steps if step.startswith("+"))]


Recipe = tuple[Choice, ...]
"""The ways to get a value. In each row, the first that has one gives it."""


@dataclass(frozen=True)
class Output:
    """The rows that a layout gives to one table."""

    table: str
    columns: dict[str, Recipe]
    context: bool
    literal: bool | None
    """Only for the users' own tables, or only for others."""
    when: Recipe
    unless: Recipe
    """With `when`: a row is taken if it has a value for `when`, and none for `unless`."""
    rt_openings: Recipe
    """Where "RT @handle:" marks a repost: in the rows that have this or, if the file has no such column, in all."""
    only: Recipe
    skip_reason: str
    """A row that has no value for `only` is skipped, and the receipt gives this reason."""

    @property
    def recipes(self) -> list[Recipe]:
        return [*self.columns.values(), self.when, self.unless, self.rt_openings, self.only]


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
    """For a spreadsheet of no known tool: each role, with the usual names of its column."""
    needs: list[list[str]] = field(default_factory=list)
    """Groups of roles. One role of each group must have a column."""
    note: str = ""

    @property
    def sources(self) -> list[str]:
        """The columns that it reads."""
        read = []
        for output in self.outputs:
            for recipe in output.recipes:
                for choice in recipe:
                    read += choice.columns_read
        return list(dict.fromkeys(read))


@cache
def layouts() -> list[Layout]:
    found = []
    for file in sorted(Path(__file__).with_name("layouts").glob("*.toml")):
        for declared in tomllib.loads(file.read_text(encoding="utf-8"))["layout"]:
            outputs = [_output(rows) for rows in declared.pop("rows")]
            found.append(Layout(outputs=outputs, **declared))
    return found


def _output(declared: dict[str, Any]) -> Output:
    columns = {name: _recipe(value) for name, value in declared.items() if name not in _OUTPUT_KEYS}
    return Output(
        table=declared["table"],
        columns=columns,
        context=declared.get("context", False),
        literal=declared.get("literal"),
        when=_recipe(declared.get("when", [])),
        unless=_recipe(declared.get("unless", [])),
        rt_openings=_recipe(declared.get("rt_openings", [])),
        only=_recipe(declared.get("only", [])),
        skip_reason=declared.get("else", ""),
    )


def _recipe(declared: str | list[str]) -> Recipe:
    """From "column > step > step", or from a list of such texts."""
    texts = [declared] if isinstance(declared, str) else declared
    choices = []
    for text in texts:
        column, *steps = text.split(" > ")
        choices.append(Choice(column, tuple(steps)))
    return tuple(choices)


def apply(layout: Layout, origin: Origin, cells: Mapping[str, Cells], platform: str | None) -> Iterator[Batch]:
    """`cells` has the columns of `layout.sources` that the file has, with `line` and `problem`."""
    for output in layout.outputs:
        if output.literal not in (None, origin.literal):
            continue
        columns = _columns(output, origin, cells, platform)
        lacks_required = not set(REQUIRED[output.table]) <= set(columns)
        says_nothing = output.context and set(columns) <= {"account_id", "platform"}
        if lacks_required or says_nothing:
            continue
        problems = cells["problem"]
        if output.only:
            is_usable = _has_value(output.only, cells, otherwise=False)
            problems = pc.coalesce(problems, pc.if_else(is_usable, None, output.skip_reason))
        table = pa.table({**columns, "line": cells["line"], "problem": problems})
        if output.when or output.unless:
            wanted = _has_value(output.when, cells, otherwise=not output.when)
            table = table.filter(pc.and_not(wanted, _has_value(output.unless, cells, otherwise=False)))
        if len(table):
            yield Batch(origin, output.table, table, output.context)


def _columns(output: Output, origin: Origin, cells: Mapping[str, Cells], platform: str | None) -> dict[str, Cells]:
    """Those of the output's columns for which the file has something."""
    columns = {}
    for name, recipe in output.columns.items():
        present = tuple(choice for choice in recipe if choice.column in cells)
        if present:
            columns[name] = _column(name, present, cells, origin, output)
    if output.table == "posts" and "text" not in output.columns:
        columns["text"] = pa.nulls(len(cells["line"]), pa.string())
    if origin.literal:
        columns.pop("platform", None)
    if platform and "platform" in COLUMNS[output.table]:
        columns["platform"] = pa.repeat(platform, len(cells["line"]))
    if output.rt_openings and "text" in columns:
        may_be_repost = _has_value(output.rt_openings, cells, otherwise=True)
        authors, columns["text"] = without_openings(columns["text"], may_be_repost)
        columns["repost_of_author_id"] = pc.coalesce(columns.get("repost_of_author_id", authors), authors)
    return columns


def _has_value(recipe: Recipe, cells: Mapping[str, Cells], otherwise: bool) -> Cells:
    """Which rows have a value; `otherwise` is for a file that has none of the recipe's columns."""
    present = [choice for choice in recipe if choice.column in cells]
    if not present:
        return pa.repeat(otherwise, len(cells["line"]))
    values = [_converted(without_missing_marks(cells[column]), steps, cells) for column, steps in present]
    return pc.is_valid(pc.coalesce(*values))


def _column(name: str, recipe: Recipe, cells: Mapping[str, Cells], origin: Origin, output: Output) -> Cells:
    kind = COLUMNS[output.table][name]
    # "None" or "NA" may be somebody's name, so such marks are only missing values where a row can do without.
    is_needed = name in (*REQUIRED[output.table], "curator_id")
    choices = []
    for number, (column, steps) in enumerate(recipe, start=1):
        as_written = kind in ("label", "text") or (is_needed and number == len(recipe))
        values = cells[column] if as_written else without_missing_marks(cells[column])
        choices.append(_converted(values, steps, cells))
    if len(choices) == 1:
        return choices[0]
    if kind not in ("account", "id"):
        return pc.coalesce(*choices)

    # An id that lost its digits gives way to any other means of telling who or what is meant.
    is_rounded = [rounded(values) for values in choices]
    intact = pc.coalesce(*map(nulled, choices, is_rounded))
    if not output.context and any_true(pc.and_(is_rounded[0], pc.is_valid(intact))):
        column = origin.columns.get(recipe[0].column, recipe[0].column)
        origin.note(f"Ids in {column} were rounded by a spreadsheet, so other columns were used in their place.")
    marks = [pc.if_else(where, ROUNDED_ID, None) for where in is_rounded if any_true(where)]
    return pc.coalesce(intact, *marks)


def _converted(values: Cells, steps: tuple[str, ...], cells: Mapping[str, Cells]) -> Cells:
    """A step such as `+state` completes the values from that other column, if the file has it."""
    for step in steps:
        if not step.startswith("+"):
            values = conversion(step)(values)
        elif step[1:] in cells:
            values = COMPLETIONS[step[1:]](values, without_missing_marks(cells[step[1:]]))
    return values
