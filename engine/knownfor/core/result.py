"""What a fit or a comparison gives, before it is saved as a run."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.core.packed_table import PackedTable


@dataclass(frozen=True)
class Result:
    tables: "dict[str, pd.DataFrame | PackedTable]"
    notes: list[str] = field(default_factory=list)
    """What the reader must know, such as a signal that was switched off. Notes are for people; no code reads them."""
    headline: str = ""
    """The finding in one sentence, if there is one."""
    stand_in: bool = False
    """Whether reposts and mentions stood in for listings."""

    def frame(self, name: str) -> "pd.DataFrame":
        """One of the tables that is small enough not to have been packed."""
        return self.tables[name]
