"""The Atlas's maps of experts: a heat map, the grid's cells, or shaded states or countries."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from markupsafe import Markup

from knownfor.core import units
from knownfor.core.wording import counted, decimal
from knownfor.insights.locality.atlas import Atlas, Division
from knownfor.insights.locality.summaries import THIN_BELOW, evidence
from knownfor.output.figures.atlas import Measure
from knownfor.output.figures.palette import Palette
from knownfor.output.figures.scales import Scale
from knownfor.output.maps import labels, legend, marks
from knownfor.output.maps.drawing import Map, out_of_frame
from knownfor.output.maps.heat import Surface
from knownfor.output.maps.view import View
from knownfor.output.outlines import corners_of_areas

Style = Literal["Heat", "Cells", "States", "Countries"]

_DIVISIONS: dict[Style, Division] = {"Heat": "metro", "Cells": "cell", "States": "state", "Countries": "country"}
_THIN_SIDE = 0.55
"""The side of a cell that rests on few experts, as a share of a full one."""
_TARGET_PIXELS = 13
_ONE_CITY_PIXELS_A_DEGREE = 150


def styles_for(atlas: Atlas, measure: Measure) -> list[Style]:
    """Those in which there is something to draw."""
    accounts = atlas.curators if measure.basis == "curators" else atlas.experts
    if measure.is_average:
        accounts = accounts.dropna(subset=measure.column)
    styles: list[Style] = ["Heat", "Cells"] if accounts.cell.count() else []
    if (accounts.state.notna() & (accounts.state != accounts.country)).any():
        styles.append("States")
    if accounts.country.count():
        styles.append("Countries")
    return styles


def pick_of(division: Division, place: object) -> str:
    """What a click on a place gives back."""
    return f"{division}:{place}"


def picked(atlas: Atlas, pick: str | None) -> tuple[str, pd.DataFrame] | None:
    """A title for the place that was clicked, and its experts. None if the Atlas has no such place."""
    kind, _, place = (pick or "").partition(":")
    titles: dict[Division, str] = {"cell": "In the cell at", "metro": "In and around", "state": "In", "country": "In"}
    for division, title in titles.items():
        if division == kind:
            places = atlas.by(division)
            for row in places[places[division].astype(str) == place].to_dict("records"):
                return f"{title} {row['name']}", atlas.experts[atlas.experts[division].isin([row[division]])]
    return None


@dataclass(frozen=True)
class ExpertMaps:
    """Maps of one or more Atlases, in one frame and on one scale."""

    atlases: Sequence[Atlas]
    measure: Measure
    style: Style
    palette: Palette

    def frame(self, width: int, height: int, metro: str | None = None) -> View:
        """Around the places that hold most accounts, or around one metropolitan area."""
        points = pd.concat([self._points(atlas) for atlas in self.atlases])
        if metro:
            return View.around(points[points.metro == metro], width, height, margin=0.05)
        if self.style in ("States", "Countries"):
            corners = self._corners_of_areas()
            return View.around(corners, width, height, corners.weight)
        margin = self.atlases[0].degrees / 2
        return View.around(points, width, height, pd.Series(np.ones(len(points))), margin)

    def drawn(self, view: View, chosen: str | None = None) -> list[Map]:
        """`chosen` is a `pick_of` the place to outline."""
        if self.style == "Heat":
            surfaces = [self._surface(atlas, view) for atlas in self.atlases]
            scale = self.measure.scale(pd.concat([surface.well_founded for surface in surfaces]), self.palette)
            images = [surface.image(scale) for surface in surfaces]
        else:
            values = [self.measure.well_founded(atlas.by(self._division(view))) for atlas in self.atlases]
            scale = self.measure.scale(pd.concat(values), self.palette)
            images = [Markup() for _ in self.atlases]
        return [self._map(one, view, scale, heat, chosen) for one, heat in zip(self.atlases, images, strict=True)]

    def _map(self, atlas: Atlas, view: View, scale: Scale, heat: Markup, chosen: str | None) -> Map:
        division = self._division(view)
        places = self.measure.shown(atlas.by(division))
        places = places.assign(
            title=places.name,
            tip=[_tip(place) for place in places.itertuples()],
            pick=[pick_of(division, place) for place in places[division]],
            colour=scale.css(self.measure.values(places)),
        )
        outline = {"stroke": self.palette.ink, "stroke_width": "2", "pointer_events": "none", "class_": "chosen"}
        layers = [
            self._marks(view, places, atlas.degrees, stroke=self.palette.land, stroke_width="0.5"),
            self._marks(view, places[places.pick == chosen].assign(colour="none"), atlas.degrees, **outline),
        ]
        note = ""
        if self.style in ("Heat", "Cells"):
            points = self._points(atlas).assign(accounts=1)
            layers.append(labels.city_names(view, points, "accounts", self.palette))
            note = out_of_frame(view, points.assign(name=points.metro), "accounts", f"{self._noun}s")
        title = f"{self.measure.title}: {atlas.topic}" if atlas.topic else self.measure.title
        return Map(title, self._explanation(atlas), view, self.palette, layers, self._key(scale, places), note, heat)

    def _marks(self, view: View, places: pd.DataFrame, degrees: float, **style: str) -> Markup:
        is_outline = (places.colour == "none").all()
        if self.style == "Heat":
            targets = places.assign(radius=_TARGET_PIXELS, colour="none")
            return marks.dots(view, targets, **(style if is_outline else {"pointer_events": "all"}))
        thin = self.measure.thin(places)
        if self.style == "Cells":
            return marks.cells(view, places.assign(side=np.where(thin, _THIN_SIDE, 1)), degrees, **style)
        colour = places.colour if is_outline else places.colour.mask(thin, self.palette.rest)
        return marks.areas(view, places.assign(area=places.name, colour=colour), **style)

    def _division(self, view: View) -> Division:
        within_a_city = self.style == "Heat" and view.pixels_per_degree > _ONE_CITY_PIXELS_A_DEGREE
        return "cell" if within_a_city else _DIVISIONS[self.style]

    @property
    def _noun(self) -> str:
        return "curator" if self.measure.basis == "curators" else "expert"

    def _accounts(self, atlas: Atlas) -> pd.DataFrame:
        return atlas.curators if self._noun == "curator" else atlas.experts

    def _points(self, atlas: Atlas) -> pd.DataFrame:
        return self._accounts(atlas).dropna(subset="latitude")

    def _corners_of_areas(self) -> pd.DataFrame:
        rows = []
        for atlas in self.atlases:
            places = self.measure.shown(atlas.by(_DIVISIONS[self.style]))
            for name, weight in zip(places.name, places[self.measure.basis], strict=True):
                rows += [(*corner, weight) for corner in corners_of_areas().get(name, [])]
        return pd.DataFrame(rows, columns=["longitude", "latitude", "weight"], dtype=float)

    def _surface(self, atlas: Atlas, view: View) -> Surface:
        points = self._points(atlas)
        if not self.measure.is_average:
            return Surface.of_counts(view, points, pd.Series(np.ones(len(points))))
        values = self.measure.values(points)
        if not self.measure.logarithmic:
            return Surface.of_means(view, points, values, evidence(points))
        surface = Surface.of_means(view, points, np.log(values.clip(lower=1)), evidence(points))
        return replace(surface, values=np.exp(surface.values))

    def _explanation(self, atlas: Atlas) -> str:
        accounts = self._accounts(atlas)
        by_area = self.style in ("States", "Countries")
        placed = accounts[_DIVISIONS[self.style] if by_area else "cell"].count()
        shown = f"The map shows {placed:,} of {counted(len(accounts), self._noun)}"
        if by_area:
            return f"{shown}, with those who give only a region or a country."
        explanation = f"{shown}, each at their own location."
        if self.style == "Cells":
            return f"{explanation} The cells have a side of {atlas.degrees:g}°."
        return f"{explanation} The colour fades where there is little evidence."

    def _key(self, scale: Scale, places: pd.DataFrame) -> list[legend.Part]:
        if self.style == "Heat" and not self.measure.is_average:
            scale = replace(scale, title=f"{scale.title} nearby")
        key = [legend.colour_bar(scale, self.palette)]
        few = f"Under {THIN_BELOW} experts"
        if self.style == "Cells" and self.measure.thin(places).any():
            key.append(legend.swatch("small square", scale.colours[len(scale.colours) // 2], few, self.palette))
        elif self.style != "Heat" and self.measure.thin(places).any():
            key.append(legend.swatch("square", self.palette.rest, few, self.palette))
        return key


def _tip(place: pd.Series) -> str:
    parts = [f"{counted(place.experts, 'expert')}, {counted(place.curators, 'curator')}"]
    if pd.notna(place.locality):
        parts.append(f"locality {decimal(place.locality)}")
    if pd.notna(place.spread_miles):
        parts.append(f"spread {units.preferred().say(place.spread_miles)}")
    if pd.notna(place.entropy):
        parts.append(f"entropy {decimal(place.entropy)}")
    return " · ".join(parts)
