"""Something to be exported, and the formats that it can take."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from knownfor.core.errors import InputError
from knownfor.output.export.destination import write_file
from knownfor.output.export.geojson import geojson
from knownfor.output.export.gexf import gexf
from knownfor.output.export.pseudonyms import CELL_DEGREES, Pseudonyms
from knownfor.output.export.tables import WRITERS, csv_parts


@dataclass(frozen=True)
class Export:
    table: pd.DataFrame
    """For a network, its edges."""
    nodes: pd.DataFrame | None = None
    cell_degrees: float | None = None
    """Set if the rows are cells of a grid."""

    def under(self, pseudonyms: Pseudonyms) -> "Export":
        """The same export with pseudonyms."""
        need_coarse_grid(self.cell_degrees or CELL_DEGREES)
        table = pseudonyms.table(self.table)
        if self.cell_degrees:
            # These are centres already, and moving them would move the squares.
            table = table.assign(**self.table[["latitude", "longitude"]].reset_index(drop=True))
        return replace(self, table=table, nodes=None if self.nodes is None else pseudonyms.table(self.nodes))

    def content(self, ending: str) -> bytes:
        """The bytes of a file with this ending, such as ".csv"."""
        if ending == ".geojson":
            return geojson(self.table, self.cell_degrees)
        if ending != ".gexf":
            return WRITERS[ending](self.table)
        if self.nodes is None:
            raise InputError("GEXF holds a network. Export list-network or repost-network, or choose another format.")
        return gexf(self.nodes, self.table)

    def write(self, path: Path) -> None:
        """In the format that the path's ending names."""
        ending = path.suffix.lower()
        write_file(path, csv_parts(self.table) if ending == ".csv" else self.content(ending))


def need_coarse_grid(degrees: float) -> None:
    if degrees < CELL_DEGREES:
        raise InputError(
            f"Cells of {degrees:g}° would show where people live. With pseudonyms, use {CELL_DEGREES:g}° or more."
        )
