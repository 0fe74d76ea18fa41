"""The roles of a sheet's columns, while they are being worked out."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from knownfor.ingest.mapping.values import NOT_ITS_OWN, Column


@dataclass
class Proposal:
    """The columns of one table's roles."""

    columns: list[Column]
    places: dict[str, int]
    fixed: Collection[str]
    """The roles that the analyst has decided, which are left alone."""
    assumed: list[str] = field(default_factory=list)
    doubt: str = ""
    """Why the analyst must confirm it."""
    notes: list[str] = field(default_factory=list)

    def column(self, role: str) -> Column | None:
        return self.columns[self.places[role]] if role in self.places else None

    def named(self, role: str) -> Column | None:
        """The role's column, unless the analyst chose it."""
        return None if role in self.fixed else self.column(role)

    def is_open(self, role: str) -> bool:
        return role not in self.places and role not in self.fixed

    def free(self, suits: Callable[[Column], bool]) -> list[Column]:
        """The columns without a role that suit, and are not about some other post or person."""
        taken = set(self.places.values())
        unused = (column for column in self.columns if column.at not in taken and not column.says(NOT_ITS_OWN))
        return [column for column in unused if suits(column)]

    def assume(self, role: str, column: Column) -> None:
        self.places[role] = column.at
        self.assumed.append(role)

    def choose(self, role: str, candidates: list[Column], hint: str, needed: bool = False) -> None:
        """Takes the one candidate, or the one whose name has the hint. Of several, the first is in doubt."""
        if not self.is_open(role) or not candidates:
            return
        best = [column for column in candidates if column.says(hint)] or candidates
        if len(best) > 1 and needed:
            self.doubt = f"has several columns that could be the {role}: {', '.join(each.name for each in best)}"
        if len(best) == 1 or needed:
            self.assume(role, best[0])

    def drop_unless(self, role: str, suits: Callable[[Column], bool]) -> None:
        column = self.named(role)
        if column and column.values and not suits(column):
            del self.places[role]
