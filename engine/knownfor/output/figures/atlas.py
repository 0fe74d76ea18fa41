"""The Atlas's measures and tables. Its maps are in `knownfor.output.maps.atlas`."""

from dataclasses import dataclass, replace

import pandas as pd

from knownfor.insights.locality.atlas import FAR_REACHING_BELOW, Atlas
from knownfor.insights.locality.summaries import THIN_BELOW
from knownfor.output.figures.columns import CITY, Column, labelled, with_values
from knownfor.output.figures.figure import TableFigure
from knownfor.output.figures.palette import Palette
from knownfor.output.figures.scales import Scale

LOCALITY = Column("Locality", 2, "It is 0 if the curators are as scattered as any, and 1 if all are neighbours.")
ENTROPY = Column("Entropy", 2, "How evenly the curators are spread over the cells. It grows with their number.")
SPREAD = Column("Spread", 0, "The median distance from an expert to their curators.", is_distance=True)
EXPERT_COLUMNS = {
    "label": Column("Expert"),
    "curators": Column("Curators", 0, "The located curators who list this expert."),
    "locality": LOCALITY,
    "spread_miles": SPREAD,
    "entropy": ENTROPY,
}
_TOPIC_COLUMNS = {
    "topic": Column("Topic"),
    "experts": Column("Experts", 0),
    "locality": replace(LOCALITY, meaning="The mean locality of the topic's experts, weighted by evidence."),
    "spread_miles": replace(SPREAD, meaning="The median spread of the topic's located experts."),
    "entropy": replace(ENTROPY, meaning="The mean entropy of the topic's experts. It grows with their curators."),
    "median_curators": Column("Curators each", 0, "How many located curators list the median expert."),
}
_SCALE_QUANTILES = [0.01, 0.99]
_FEWEST_VALUES_TO_TRIM = 50


@dataclass(frozen=True)
class Measure:
    """What a map of the Atlas can be coloured by. The methods take tables like `Atlas.cells`."""

    column: str
    title: str
    legend: Column
    basis: str
    """The column that counts what the value rests on."""
    logarithmic: bool = True
    narrowest: float = 0
    """A scale spans at least this, so that noise does not fill it."""

    @property
    def is_average(self) -> bool:
        return self.column != self.basis

    def shown(self, places: pd.DataFrame) -> pd.DataFrame:
        """The best founded places first. One with experts but no value stays, and is drawn as lacking evidence."""
        present = places.experts if self.is_average else places[self.basis]
        return places[present > 0].sort_values(self.basis, ascending=False, kind="stable")

    def values(self, table: pd.DataFrame) -> pd.Series:
        """In the unit of the legend."""
        return table[self.column] * self.legend.factor

    def thin(self, places: pd.DataFrame) -> pd.Series:
        """Marks the averages that rest on too few experts to be trusted."""
        return (places[self.basis] < THIN_BELOW) & self.is_average

    def well_founded(self, places: pd.DataFrame) -> pd.Series:
        """Thin places take extreme values by chance, so they do not stretch a scale unless there are no others."""
        shown = self.shown(places)
        firm = shown[~self.thin(shown)]
        return self.values(firm if len(firm) > 1 else shown)

    def scale(self, values: pd.Series, palette: Palette) -> Scale:
        values = values.dropna().clip(lower=0)
        if self.is_average and len(values) >= _FEWEST_VALUES_TO_TRIM:
            values = values.quantile(_SCALE_QUANTILES)
        if len(values):
            span = [max(values.max() - self.narrowest, 0), self.narrowest]
            values = pd.concat([values, pd.Series(span)]) if self.narrowest else values
        return replace(Scale.fitting(self.legend.title, values, palette, self.logarithmic), open_ended=self.is_average)


MEASURES = {
    "Locality": Measure(
        "locality",
        "How local experts are",
        Column("Locality: 0 is chance, 1 is all neighbours", 2),
        "experts",
        logarithmic=False,
        narrowest=0.2,
    ),
    "Spread": Measure(
        "spread_miles", "How far away experts' curators are", Column("Spread", 0, is_distance=True), "with_spread"
    ),
    "Entropy": Measure(
        "entropy", "Over how many cells experts are known", Column("Entropy", 2), "experts", logarithmic=False
    ),
    "Experts": Measure("experts", "Where experts are", Column("Experts", 0), "experts"),
    "Curators": Measure("curators", "Where curators are", Column("Curators", 0), "curators"),
}


@dataclass(frozen=True)
class Extreme(TableFigure):
    sorted_by: str
    ascending: bool


def extremes(atlas: Atlas, count: int) -> tuple[Extreme, Extreme]:
    """Up to `count` of the most local experts, and of the most far-reaching. Nobody is in both."""
    interval = {
        "locality_low": Column("At least", 2, "The lower end of the locality's 95% interval."),
        "locality_high": Column("At most", 2, "The upper end of the locality's 95% interval."),
    }

    def extreme(title: str, experts: pd.DataFrame, rule: str, bound: str, ascending: bool) -> Extreme:
        explanation = f"The evidence shows {len(experts):,} of {len(atlas.experts):,} experts to be {rule}."
        columns = {name: EXPERT_COLUMNS[name] for name in ("label", "curators", "locality")}
        columns |= {bound: interval[bound], "city": CITY}
        shown = labelled(experts.head(count))
        return Extreme(title, explanation, shown, with_values(shown, columns), bound, ascending)

    far_rule = f"known widely, with a locality under {FAR_REACHING_BELOW}"
    return (
        extreme("Most local", atlas.local, "more local than chance allows", "locality_low", ascending=False),
        extreme("Most far-reaching", atlas.far_reaching, far_rule, "locality_high", ascending=True),
    )


def topics_by_locality(topics: pd.DataFrame) -> TableFigure:
    """`topics` is a `topic_table`, which has the most local first."""
    return TableFigure(
        title="Topics, from local to far-reaching",
        explanation="Each topic is measured against its own curators.",
        table=topics,
        columns=_TOPIC_COLUMNS,
    )
