"""Charts as inline SVG."""

from collections.abc import Iterator, Sequence

import numpy as np
from markupsafe import Markup

from knownfor.core.wording import metric_name, short
from knownfor.output.figures.figure import BarFigure, Series
from knownfor.output.figures.leaderboard import Leaderboard
from knownfor.output.figures.scales import Tick, round_ticks
from knownfor.output.markup import tag, text_width
from knownfor.output.report import svg
from knownfor.output.report.svg import FULL_WIDTH, HALF_WIDTH

_GAP = 8
"""Between a mark and its label."""
_VALUE_ROOM = 56
_AXIS_ROOM = 24
_BAR_ROW = 23
_BAR_THICKNESS = 15
_COLUMNS_HEIGHT = 220
_COLUMN_SHARE = 0.9
_INTERVAL_ROW = 30
_LONGEST_MODEL_NAME = 48


def bars(figure: BarFigure, width: int = HALF_WIDTH) -> Markup:
    """Each bar has its total at its end."""
    labels = [short(label) for label in figure.labels]
    values = np.column_stack([series.values for series in figure.series]).astype(float)
    reach_right = values.clip(min=0).sum(axis=1)
    reach_left = -values.clip(max=0).sum(axis=1).min(initial=0)
    label_edge = 1.1 * max(map(text_width, labels), default=0) + _GAP / 2
    scale = (width - label_edge - _GAP - _VALUE_ROOM) / (reach_left + reach_right.max(initial=0) or 1)
    zero = label_edge + _GAP + reach_left * scale
    totals = [figure.measure.format(total) for total in values.sum(axis=1)]

    marks = []
    for row, label in enumerate(labels):
        middle = (row + 0.5) * _BAR_ROW
        marks.append(svg.text(label, label_edge, middle, "end"))
        marks.extend(_stack(values[row] * scale, figure.series, zero, middle))
        marks.append(svg.text(totals[row], zero + reach_right[row] * scale + _GAP / 2, middle, style="value"))
    height = len(labels) * _BAR_ROW
    marks.append(svg.line(zero, 0, zero, height, "axis"))
    description = "; ".join(f"{label}: {total}" for label, total in zip(labels, totals, strict=True))
    return svg.drawing(width, height, marks, description)


def _stack(lengths: np.ndarray, series: Sequence[Series], zero: float, middle: float) -> Iterator[Markup]:
    """Positive lengths follow one another to the right of `zero`, and negative ones to its left."""
    ends = {1: zero, -1: zero}
    for length, own in zip(lengths, series, strict=True):
        if length:
            direction = int(np.sign(length))
            yield svg.box(ends[direction], middle - _BAR_THICKNESS / 2, length, _BAR_THICKNESS, own.colour)
            ends[direction] += length


def columns(
    counts: np.ndarray,
    colours: Sequence[str],
    axis: Sequence[Tick],
    description: str,
    below: Series | None = None,
    width: int = HALF_WIDTH,
) -> Markup:
    """A histogram or a timeline. The counts `below` hang from the line that the others stand on."""
    hanging = below.values.max() if below else 0
    levels = round_ticks(max(counts.max(), hanging, 4), 3 if below else 4)
    levels_up = levels[: np.searchsorted(levels, counts.max()) + 1]
    levels_down = levels[: np.searchsorted(levels, hanging) + 1]
    left = text_width(f"{levels[-1]:,.0f}") + 2 * _GAP
    right = width - 4 * _GAP
    bottom = _GAP + _COLUMNS_HEIGHT
    scale = _COLUMNS_HEIGHT / (levels_up[-1] + levels_down[-1] or 1)
    zero = _GAP + levels_up[-1] * scale

    marks = []
    for level in (*levels_up, *-levels_down[1:]):
        y = zero - level * scale
        marks.append(svg.line(left, y, right, y))
        marks.append(svg.text(f"{abs(level):,.0f}", left - _GAP, y, "end", "value"))
    step = (right - left) / len(counts)
    for at, colour in enumerate(colours):
        x = left + at * step
        marks.append(svg.box(x, zero, step * _COLUMN_SHARE, -counts[at] * scale, colour))
        if below:
            marks.append(svg.box(x, zero, step * _COLUMN_SHARE, below.values[at] * scale, below.colour))
    marks.append(svg.line(left, zero, right, zero, "axis"))
    for tick in axis:
        x = left + tick.position * (right - left)
        marks.append(svg.line(x, bottom, x, bottom + _GAP / 2, "axis"))
        marks.append(svg.text(tick.label, x, bottom + 14, "middle", "value"))
    return svg.drawing(width, bottom + _AXIS_ROOM, marks, description)


def intervals(board: Leaderboard) -> Markup:
    """A dot and its interval for each model."""
    metric = board.metric
    labels = [short(model, _LONGEST_MODEL_NAME) for model in board.table.model]
    levels = round_ticks(board.table[f"{metric}_high"].max(), 6)
    left = max(map(text_width, labels)) + 3 * _GAP
    scale = (FULL_WIDTH - left - _VALUE_ROOM) / levels[-1]
    bottom = len(labels) * _INTERVAL_ROW

    marks = []
    for level in levels:
        x = left + level * scale
        marks.append(svg.line(x, 0, x, bottom))
        marks.append(svg.text(f"{level:.3g}", x, bottom + 12, "middle", "value"))
    for at, (row, swatch) in enumerate(zip(board.table.to_dict("records"), board.swatches, strict=True)):
        y = (at + 0.5) * _INTERVAL_ROW
        low = left + row[f"{metric}_low"] * scale
        high = left + row[f"{metric}_high"] * scale
        marks.append(svg.text(labels[at], left - 1.5 * _GAP, y, "end"))
        marks.append(svg.box(low, y - 1.5, high - low, 3, swatch.colour))
        marks.append(tag("circle", cx=left + row[metric] * scale, cy=y, r=5, fill=swatch.colour))
        marks.append(svg.text(f"{row[metric]:.3f}", high + _GAP, y, style="halo"))
    description = f"{metric_name(metric)} of each model, with its interval"
    return svg.drawing(FULL_WIDTH, bottom + _AXIS_ROOM, marks, description)
