"""What the columns of result tables hold. Pseudonyms, erasure and exports all act on these declarations.

A column is declared by its name, in the `columns.py` of the package that makes it, or here if several packages do. A
task's options are declared in the same way. One name may have two meanings, one for numbers and one for text.

A column that nobody has declared is treated as if it could hold anything: pseudonyms drop it, and erasure searches it
for ids, handles and names.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import pandas as pd


class Kind(Enum):
    ACCOUNT_ID = auto()
    HANDLE = auto()
    """An account as a person would name it: by its handle or, if it has none, by its id."""
    OTHER_ID = auto()
    """The id of a post or a list."""
    FREE_TEXT = auto()
    """Anything that people wrote, such as a post, a profile or a list's name."""
    TOPIC = auto()
    """A topic, tag or hashtag. It comes from the data, so it may be somebody's name."""
    PLACE = auto()
    """The name of a place."""
    TERM = auto()
    """Knownfor's own words, with nothing from the data in them."""
    DAY = auto()
    TIME = auto()
    """An exact moment, by which a post could be found."""
    LATITUDE = auto()
    LONGITUDE = auto()
    MEASURE = auto()
    """A count, a score, or true and false."""


_NUMERIC_KINDS = (Kind.LATITUDE, Kind.LONGITUDE, Kind.MEASURE)
Role = Literal["rank", "score", "ranked account", "group size"]


@dataclass(frozen=True)
class Column:
    kind: Kind
    role: Role | None = None
    """Its part in a ranking, or "group size" if it counts the accounts whose centre the row's coordinates are."""
    handle_of: str | None = None
    """For a handle: the column that has the same account's id."""
    groups_only: bool = False
    """It is harmless in a table of groups, but would give an account away in a table that has account ids."""
    written_by: Callable[[pd.DataFrame], pd.Series | None] | None = None
    """Writes it from the table's other columns, so that it can follow when they change. None means too few are left."""

    @property
    def is_numeric(self) -> bool:
        return self.kind in _NUMERIC_KINDS


ACCOUNT_ID = Column(Kind.ACCOUNT_ID)
HANDLE = Column(Kind.HANDLE)
OTHER_ID = Column(Kind.OTHER_ID)
FREE_TEXT = Column(Kind.FREE_TEXT)
TOPIC = Column(Kind.TOPIC)
PLACE = Column(Kind.PLACE)
TERM = Column(Kind.TERM)
DAY = Column(Kind.DAY)
TIME = Column(Kind.TIME)
MEASURE = Column(Kind.MEASURE)
DISTANCE = Column(Kind.MEASURE, groups_only=True)
"""An account's distances from known points would give its own point away."""


class Columns:
    """A set of declarations. `|` joins two sets, and refuses to give one name two meanings of the same type.

    Args:
        declared: For each sort of column, the names that hold it: a list, or one text with spaces between them.
        tables_by_post: The tables that have a row for each post, in the posts' order, and no id to tell whose it is.
    """

    def __init__(
        self, declared: Mapping[Column, str | Iterable[str]] | None = None, tables_by_post: Iterable[str] = ()
    ) -> None:
        self.tables_by_post = frozenset(tables_by_post)
        self._by_name_and_type: dict[tuple[str, bool], Column] = {}
        for column, names in (declared or {}).items():
            for name in names.split() if isinstance(names, str) else names:
                self._declare(name, column)

    def __or__(self, other: Columns) -> Columns:
        joined = Columns(tables_by_post=self.tables_by_post | other.tables_by_post)
        for own in (self, other):
            for (name, _), column in own._by_name_and_type.items():
                joined._declare(name, column)
        return joined

    def __contains__(self, name: object) -> bool:
        return self.find(str(name), is_numeric=True) is not None

    def find(self, name: str, is_numeric: bool = False) -> Column | None:
        """Ids and topics may arrive as numbers, but text never counts as a measure."""
        as_text = self._by_name_and_type.get((name, False))
        return self._by_name_and_type.get((name, True), as_text) if is_numeric else as_text

    def of_table(self, table: pd.DataFrame) -> dict[str, Column]:
        """The table's declared columns, in its order."""
        from pandas.api.types import is_numeric_dtype

        found = {name: self.find(name, is_numeric_dtype(dtype)) for name, dtype in table.dtypes.items()}
        return {name: column for name, column in found.items() if column}

    def of_option(self, name: str, value: object) -> Column | None:
        """An option may have one value or a list of them."""
        values = value if isinstance(value, list) else [value]
        return self.find(name, all(isinstance(own, int | float) for own in values))

    def _declare(self, name: str, column: Column) -> None:
        if self._by_name_and_type.setdefault((name, column.is_numeric), column) != column:
            raise ValueError(f"The column {name} is declared with two meanings. Give one of them another name.")


def names_holding(declared: Mapping[str, Column], *kinds: Kind) -> list[str]:
    return [name for name, column in declared.items() if column.kind in kinds]


def name_with_role(declared: Mapping[str, Column], role: Role) -> str | None:
    return next((name for name, column in declared.items() if column.role == role), None)


def with_intervals(names: Iterable[str]) -> list[str]:
    """Each measure, and the two ends of its interval."""
    return [name + ending for name in names for ending in ("", "_low", "_high")]


def score_parts(signals: Iterable[str]) -> list[str]:
    """The columns that split a score by its signals."""
    return [f"from_{signal}" for signal in signals]


SHARED = Columns(
    {
        ACCOUNT_ID: "account_id curator_id member_id",
        Column(Kind.HANDLE, handle_of="account_id"): "handle label",
        OTHER_ID: "post_id",
        FREE_TEXT: "text description lists",
        TOPIC: "topic tag hashtag group",
        PLACE: "city metro place region",
        # Beside an account's id, `name` is that account's own name.
        Column(Kind.PLACE, groups_only=True): "name",
        TERM: "model kind listings_from",
        TIME: "created_at",
        DAY: "peak",
        Column(Kind.LATITUDE): "latitude",
        Column(Kind.LONGITUDE): "longitude",
        Column(Kind.MEASURE, role="rank"): "rank",
        Column(Kind.MEASURE, role="score"): "score",
        Column(Kind.MEASURE, role="group size"): "accounts",
        MEASURE: "k curators members listings authors posts reposted reposted_by followed similarity share seconds",
    }
)
