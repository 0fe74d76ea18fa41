"""The names beside a map's largest dots."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from markupsafe import Markup

from knownfor.core.wording import short
from knownfor.output.report import svg
from knownfor.output.report.projection import MAP_SIZE

_MOST_LABELS = 14
_MOST_CANDIDATES = 40
_HEIGHT = 14
_GAP = 3
_ANCHORS = {1: "start", 0: "middle", -1: "end"}
# To the right and downwards, in the order of preference.
_DIRECTIONS = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 1), (-1, -1), (-1, 1))


class _Label(NamedTuple):
    middle: np.ndarray
    size: np.ndarray
    side: int
    """1 if it is to the right of its dot, -1 if to the left, and 0 if above or below."""
    nearest_point: np.ndarray
    is_diagonal: bool

    def overlaps(self, other: "_Label") -> bool:
        return bool((np.abs(self.middle - other.middle) <= (self.size + other.size) / 2).all())

    def is_on_map(self) -> bool:
        return bool((np.abs(self.middle - MAP_SIZE / 2) < (MAP_SIZE - self.size) / 2).all())

    def hidden_area(self, centres: np.ndarray, radii: np.ndarray) -> float:
        """Of the dots that it touches."""
        offsets = (np.abs(centres - self.middle) - self.size / 2).clip(min=0)
        touched = np.linalg.norm(offsets, axis=1) < radii
        return float(np.pi * (radii[touched] ** 2).sum())


def place_labels(dots: pd.DataFrame) -> Iterator[Markup]:
    """`dots` has `x`, `y`, `radius` and `name`, with the largest first.

    A label goes on the side of its dot where it hides least. It is left out if it would hide more than the dot's own
    area, as a reader could then not tell which dot it names.
    """
    centres = dots[["x", "y"]].to_numpy()
    radii = dots.radius.to_numpy()
    placed: list[_Label] = []
    for dot in dots.head(_MOST_CANDIDATES).dropna(subset="name").drop_duplicates("name").itertuples():
        name = short(dot.name)
        around = _around(np.array([dot.x, dot.y]), dot.radius, svg.text_width(name))
        free = [label for label in around if label.is_on_map() and not any(map(label.overlaps, placed))]
        best = min(free, key=lambda label: label.hidden_area(centres, radii), default=None)
        if best is None or best.hidden_area(centres, radii) > np.pi * dot.radius**2:
            continue
        placed.append(best)
        x, y = best.nearest_point
        if best.is_diagonal:  # It may stand as near to another dot, so a line ties it to its own.
            yield svg.line(dot.x, dot.y, x, y, "leader")
        yield svg.text(name, x, best.middle[1], _ANCHORS[best.side], "halo")
        if len(placed) == _MOST_LABELS:
            return


def _around(centre: np.ndarray, radius: float, width: float) -> Iterator[_Label]:
    size = np.array([width, _HEIGHT])
    for direction in np.array(_DIRECTIONS):
        nearest_point = centre + (radius + _GAP) * direction / np.linalg.norm(direction)
        yield _Label(nearest_point + direction * size / 2, size, int(direction[0]), nearest_point, direction.all())
