"""How a table's columns are headed and written, and how its accounts are named."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from knownfor.core import units
from knownfor.core.wording import MISSING, account_labels


@dataclass(frozen=True)
class Column:
    heading: str
    decimals: int | None = None
    """None for a column of text."""
    meaning: str | None = None
    """A sentence for a tooltip or a footnote."""
    percent: bool = False
    """Whether the values are shares from 0 to 1, to be written as percentages."""
    is_distance: bool = False
    """Whether the values are miles, to be shown in the analyst's unit."""

    @property
    def title(self) -> str:
        """The heading, with its unit."""
        return f"{self.heading}, {units.preferred()}" if self.is_distance else self.heading

    @property
    def factor(self) -> float:
        """From a value to the number that is shown."""
        return units.preferred().per_mile if self.is_distance else 1

    @property
    def is_number(self) -> bool:
        return self.decimals is not None

    def format(self, value: Any) -> str:
        if pd.isna(value):
            return MISSING
        if not self.is_number:
            return str(value)
        style = "%" if self.percent else "f"
        return format(value * self.factor, f"z,.{self.decimals}{style}").replace("-", "−")


RANK = Column("Rank", 0)
SCORE = Column("Score", 2)
CITY = Column("City")


def with_values(table: pd.DataFrame, columns: Mapping[str, Column]) -> dict[str, Column]:
    """Those of the columns in which the table has a value. An empty table keeps all that it has."""
    present = {name: column for name, column in columns.items() if name in table}
    return {name: column for name, column in present.items() if table.empty or table[name].notna().any()}


def labelled(table: pd.DataFrame, role: Literal["account", "expert"] = "account") -> pd.DataFrame:
    """The table with a `label` for each row's account or expert: @handle, or the id where there is no handle."""
    ids = table[f"{role}_id"]
    handles = table.get("handle" if role == "account" else "expert_handle")
    if handles is None:
        return table.assign(label=ids)
    return table.assign(label=account_labels(ids, handles.astype("str")))
