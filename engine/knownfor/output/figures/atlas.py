"""The Atlas's figures: the map of cells, the most local and most far-reaching experts, and topics by spread."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from knownfor.core.wording import counted
from knownfor.insights.locality.atlas import THIN_BELOW, Atlas
from knownfor.output.figures.columns import CITY, Column, labelled, with_values
from knownfor.output.figures.figure import Figure, TableFigure
from knownfor.output.figures.palette import Palette
from knownfor.output.figures.scales import Scale

ENTROPY = Column("Entropy", 2, "How evenly the curators are spread over the map's cells. It is 0 if all are in one.")
SPREAD = Column("Spread, mi", 0, "The median distance from an expert to their curators, in miles.")
EXPERT_COLUMNS = {
    "label": Column("Expert"),
    "curators": Column("Curators", 0, "The located curators who list this expert."),
    "entropy": ENTROPY,
    "spread_miles": SPREAD,
}
_FEWEST_CELLS_FOR_A_SCALE = 10
_TOPIC_COLUMNS = {
    "topic": Column("Topic"),
    "experts": Column("Experts", 0),
    "median_curators": Column("Curators each", 0, "How many located curators list the median expert."),
    "entropy": Column(ENTROPY.heading, 2, "The mean entropy of the topic's experts."),
    "spread_miles": Column(SPREAD.heading, 0, "The median spread of the topic's located experts, in miles."),
}


@dataclass(frozen=True)
class Measure:
    """What the cells of the map can be coloured by. The methods take tables like `Atlas.cells`."""

    column: str
    legend: str
    basis: str
    """The column that counts what the value rests on."""
    logarithmic: bool = True

    @property
    def is_average(self) -> bool:
        return self.column != self.basis

    def shown(self, cells: pd.DataFrame) -> pd.DataFrame:
        """The best founded cells first. One with experts but no value stays, and is drawn as lacking evidence."""
        present = cells.experts if self.is_average else cells[self.basis]
        return cells[present > 0].sort_values(self.basis, ascending=False, kind="stable")

    def thin(self, cells: pd.DataFrame) -> np.ndarray:
        """Marks the averages that rest on too few experts to be trusted."""
        return (cells[self.basis] < THIN_BELOW).to_numpy() & self.is_average

    def unplaced(self, cells: pd.DataFrame) -> np.ndarray:
        """Marks the values that rest mostly on experts without a location, or are missing for that reason."""
        if self.basis == "experts":
            return (2 * cells.with_spread < cells.experts).to_numpy()
        return cells[self.column].isna().to_numpy()

    def scale(self, palette: Palette, *cell_tables: pd.DataFrame) -> Scale:
        """One scale for all these maps. Thin cells take extreme values by chance, so they do not stretch it."""
        shown = pd.concat([self.shown(cells) for cells in cell_tables])
        values = shown[self.column]
        well_founded = values[~self.thin(shown)]
        if len(well_founded) < _FEWEST_CELLS_FOR_A_SCALE:
            return Scale.fitting(self.legend, values, palette, self.logarithmic)
        scale = Scale.fitting(self.legend, well_founded, palette, self.logarithmic)
        return replace(scale, open_ended=bool(values.min() < scale.low or values.max() > scale.high))


MEASURES = {
    "Entropy": Measure("entropy", "Mean entropy, from local to widely known", "experts", logarithmic=False),
    "Spread": Measure("spread_miles", "Median spread of its experts, in miles", "with_spread"),
    "Experts": Measure("experts", "Experts in the cell", "experts"),
    "Curators": Measure("curators", "Curators in the cell", "curators"),
}


@dataclass(frozen=True)
class CellMap(Figure):
    cells: pd.DataFrame
    """The best founded first."""
    measure: Measure
    scale: Scale


def cell_map(cells: pd.DataFrame, measure: Measure, degrees: float, palette: Palette) -> CellMap:
    """`cells` is `Atlas.cells`, on a grid of this many degrees."""
    shown = measure.shown(cells)
    noun = "curator" if measure.basis == "curators" else "expert"
    explanation = f"The map shows {counted(shown[measure.basis].sum(), noun)} on a grid of {degrees:g}°."
    if measure.thin(shown).any():
        explanation += f" The smallest marks stand for fewer than {THIN_BELOW} experts, which is too few to judge."
    title = "Where experts are, and how widely they are known" if measure.is_average else f"Where {noun}s are"
    return CellMap(title, explanation, shown, measure, measure.scale(palette, cells))


@dataclass(frozen=True)
class Extreme(TableFigure):
    sorted_by: str
    ascending: bool


def extremes(atlas: Atlas, count: int) -> tuple[Extreme, Extreme]:
    """Up to `count` of the most local experts, and of the most far-reaching. Nobody is in both."""
    local, wide, needed = atlas.extremes(count)
    contenders = pd.concat([local, wide]).account_id.nunique()
    local = local.head((contenders + 1) // 2)
    wide = wide[~wide.account_id.isin(local.account_id)]

    has_spread = atlas.headline["with_spread"] > 0
    sorted_by = "spread_miles" if has_spread else "entropy"
    measure = "spread" if has_spread else "entropy"
    explanation = f"By {measure}, among experts with at least {counted(needed, 'located curator')}."
    columns = with_values(local, {"label": EXPERT_COLUMNS["label"], "city": CITY} | EXPERT_COLUMNS)
    return (
        Extreme("Most local", explanation, labelled(local), columns, sorted_by, ascending=True),
        Extreme("Most far-reaching", explanation, labelled(wide), columns, sorted_by, ascending=False),
    )


def topics_by_spread(topics: pd.DataFrame) -> TableFigure:
    """`topics` is a `topic_table`, which has the most local first."""
    return TableFigure(
        title="Topics, from local to far-reaching",
        explanation="Each topic is measured on its own listings.",
        table=topics,
        columns=_TOPIC_COLUMNS,
    )
