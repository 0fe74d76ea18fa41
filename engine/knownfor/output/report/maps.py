"""Maps as inline SVG: equal-area, framed on the data, and holding only the outlines that are in view."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from markupsafe import Markup

from knownfor.core.wording import short
from knownfor.geo.distance import coordinates, unit_vectors
from knownfor.output.report.charts import FULL, LETTER, box, svg, text
from knownfor.output.report.html import joined, tag

_HEIGHT = 500
_MOST_DOTS, _MOST_LABELS, _LARGEST_RADIUS = 2500, 16, 19
_FRAMED_SHARE = 0.88
_REGIONAL_DEGREES = 32


@dataclass(frozen=True)
class Shades:
    """A colour for each class between `edges`."""

    title: str
    edges: Sequence[float]
    colours: Sequence[str]
    form: str = ".1f"
    open_ended: bool = False
    """The first and last class go on beyond their edges, which are then not labelled."""

    def of(self, values: pd.Series) -> np.ndarray:
        return np.array(self.colours)[np.digitize(values, self.edges[1:-1])]


@dataclass(frozen=True)
class _View:
    latitude: float
    longitude: float
    is_world: bool
    middle: tuple[float, float] = (0, 0)
    scale: float = 1

    @classmethod
    def around(cls, places: pd.DataFrame, weights: np.ndarray) -> "_View":
        """Frames a region if it holds most of the weight, so that a few far places do not shrink the rest."""
        vectors, core = unit_vectors(places.latitude, places.longitude), np.ones(len(places), bool)
        for share in (0.7, 1):  # The second centre owes nothing to the far places.
            away = np.degrees(np.arccos((vectors @ _unit(weights[core] @ vectors[core])).clip(-1, 1)))
            reach = np.quantile(away, share * _FRAMED_SHARE, weights=weights, method="inverted_cdf")
            core = away <= reach
        if reach > _REGIONAL_DEGREES:
            return cls(0, 0, True, (0.15, -0.14), FULL / 5.1)
        core = away <= max(min(reach * 1.5, _REGIONAL_DEGREES), 2)
        latitude, longitude = coordinates((weights[core] @ vectors[core])[None])
        centred = cls(float(latitude[0]), float(longitude[0]), False)
        points = centred._flat(places[["longitude", "latitude"]].to_numpy()[core])
        low, high = points.min(axis=0), points.max(axis=0)
        scale = ((FULL - 110, _HEIGHT - 70) / np.maximum(high - low, 0.12)).min()
        return cls(centred.latitude, centred.longitude, False, tuple((low + high) / 2), scale)

    def project(self, points: np.ndarray) -> np.ndarray:
        """From longitude and latitude to the drawing's x and y."""
        return (self._flat(points) - self.middle) * self.scale + np.array([FULL, _HEIGHT]) / 2

    def _flat(self, points: np.ndarray) -> np.ndarray:
        east, north = np.radians(points[:, 0] - self.longitude), np.radians(points[:, 1])
        if self.is_world:  # The Equal Earth projection.
            angle = np.arcsin(np.sqrt(3) / 2 * np.sin(north))
            height = np.polynomial.Polynomial([0, 1.340264, 0, -0.081106, 0, 0, 0, 0.000893, 0, 0.003796])
            return np.column_stack([2 * east * np.cos(angle) / (np.sqrt(3) * height.deriv()(angle)), -height(angle)])
        # Lambert's azimuthal equal-area projection.
        sine, cosine = np.sin(np.radians(self.latitude)), np.cos(np.radians(self.latitude))
        stretch = np.sqrt(2 / (1 + 1e-9 + sine * np.sin(north) + cosine * np.cos(north) * np.cos(east)))
        up = cosine * np.sin(north) - sine * np.cos(north) * np.cos(east)
        return np.column_stack([np.cos(north) * np.sin(east), -up]) * stretch[:, None]


def dot_map(
    places: pd.DataFrame,
    size: str,
    noun: str,
    colours: Sequence[str] | np.ndarray,
    shades: Shades | None = None,
) -> Markup:
    """A dot for each place, with an area in proportion to its `size`. The largest are labelled."""
    places = places.assign(colour=colours).sort_values(size, ascending=False, kind="stable")
    view = _View.around(places, places[size].to_numpy(float))
    places[["x", "y"]] = view.project(places[["longitude", "latitude"]].to_numpy())
    shown = places[places.x.between(0, FULL) & places.y.between(0, _HEIGHT)].head(_MOST_DOTS)
    largest = places[size].max()
    shown = shown.assign(r=_radius(shown[size].to_numpy(), largest))
    dots = (tag("circle", cx=dot.x, cy=dot.y, r=dot.r, fill=dot.colour) for dot in shown.itertuples())
    marks = [
        tag("path", d=_path(view, "countries"), class_="land"),
        tag("path", d=_path(view, "states"), class_="borders"),
        tag("g", *dots, class_="dots"),
        *_labels(shown),
    ]
    drawing = svg(FULL, _HEIGHT, marks, f"Map of {noun}")
    rest = places.drop(shown.index)
    missing, named = rest[size].sum(), dict.fromkeys(rest.name.dropna()[:10])
    among = f", among them {'; '.join(list(named)[:3])}" if named else ""
    footnote = f"Not shown: {missing:,.0f} of {places[size].sum():,.0f} {noun}, in far or very small places{among}."
    return joined(
        [
            _legend(largest, noun, shades),
            tag("div", drawing, class_="map"),
            tag("p", footnote, class_="small") if missing else "",
        ]
    )


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / (np.linalg.norm(vector) or 1)


def _radius(size: np.ndarray | float, largest: float) -> np.ndarray:
    return np.maximum(_LARGEST_RADIUS * np.sqrt(size / max(largest, 10)), 1.6)


@cache
def _outlines(name: str) -> list[np.ndarray]:
    """The dashboard's package holds them, as it must serve them. It is located, and not imported."""
    package = find_spec("knownfor_dashboard")
    assert package
    assert package.origin
    features = json.loads((Path(package.origin).parent / "static" / f"{name}.json").read_bytes())["features"]
    shapes = [feature["geometry"] for feature in features]
    return [np.array(s["coordinates"][0] if s["type"] == "Polygon" else s["coordinates"]) for s in shapes]


def _path(view: _View, name: str) -> str:
    if view.is_world and name == "states":
        return ""
    corner, centre, lines = np.array([FULL, _HEIGHT]), unit_vectors(view.latitude, view.longitude), []
    for outline in _outlines(name):
        # An outline around the far side of the globe would come out inside out.
        if not view.is_world and (unit_vectors(outline[:, 1], outline[:, 0]) @ centre.ravel()).max() < 0:
            continue
        points = (view.project(outline).clip(-5, corner + 5) * 2).round() / 2
        if np.ptp(points, axis=0).min() > 0 or (name == "states" and np.ptp(points, axis=0).max() > 0):
            steps = np.diff(points, axis=0)
            moves = " ".join(f"{x:g} {y:g}" for x, y in steps[steps.any(axis=1)].tolist())
            lines.append(f"M{points[0, 0]:g} {points[0, 1]:g}l{moves}")
    return "".join(lines)


def _labels(dots: pd.DataFrame) -> Iterator[Markup]:
    """Each beside its dot, on the first side where it covers no other label and none of the largest dots."""
    large = dots[dots.r > 5].head(3 * _MOST_LABELS).assign(r=lambda own: own.r * 0.7)
    taken = [(d.x - d.r, d.y - d.r, d.x + d.r, d.y + d.r) for d in large.itertuples()]
    named = set[str]()
    for _, dot in dots.head(4 * _MOST_LABELS).iterrows():
        if len(named) == _MOST_LABELS or not isinstance(name := dot["name"], str) or name in named:
            continue
        half, gap = len(short(name)) * LETTER / 2, dot.r + 3
        for dx, dy in ((gap + half, 0), (-gap - half, 0), (0, -gap - 7), (0, gap + 7)):
            left, top, right, bottom = area = (dot.x + dx - half, dot.y + dy - 7, dot.x + dx + half, dot.y + dy + 7)
            is_free = all(right < a or left > c or bottom < b or top > d for a, b, c, d in taken)
            if is_free and left > 0 and top > 0 and right < FULL and bottom < _HEIGHT:
                taken.append(area)
                named.add(name)
                anchor, x = ("start", left) if dx > 0 else ("end", right) if dx < 0 else ("middle", dot.x)
                yield text(short(name), x, dot.y + dy + 4, anchor, "halo")
                break


def _legend(largest: float, noun: str, shades: Shades | None) -> Markup:
    marks, x = [], 0.0
    if shades:
        marks.append(text(shades.title, 0, 12))
        marks += [box(12 + 46 * at, 19, 45, 10, colour) for at, colour in enumerate(shades.colours)]
        marks += [
            text(format(e, shades.form), 12 + 46 * at, 43, "middle", "value")
            for at, e in enumerate(shades.edges)
            if not shades.open_ended or 0 < at < len(shades.colours)
        ]
        x = max(46 * len(shades.colours), len(shades.title) * LETTER) + 60
    marks.append(text(noun.capitalize(), x, 28))
    x += len(noun) * LETTER + 12
    for size in sorted({max(float(f"{largest / part:.1g}"), 1) for part in (1, 4, 20)}):
        radius = float(_radius(size, largest))
        marks += [tag("circle", cx=x + radius, cy=24, r=radius, class_="sample")]
        marks += [text(f"{size:,.0f}", x + 2 * radius + 5, 28, kind="value")]
        x += 2 * radius + len(f"{size:,.0f}") * LETTER + 20
    return svg(FULL, 50, marks, "Legend")
