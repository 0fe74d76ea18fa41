"""Charts as inline SVG."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
from markupsafe import Markup

from knownfor.core.wording import short
from knownfor.output.report.html import tag

ACCENT, PALE, GREY = "#0b6e79", "#a9d0d3", "#9aa0a6"
PRO, ANTI = "#0b7f8c", "#d2720a"
HALF, FULL = 420, 880
"""Widths, in the units in which text is sized."""
LETTER = 6.7
_ROW = 23


def svg(width: float, height: float, marks: Iterable[Markup], description: str) -> Markup:
    return tag("svg", *marks, viewBox=f"0 0 {width} {height:.0f}", role="img", aria_label=description)


def text(content: str, x: float, y: float, anchor: str = "start", kind: str | None = None) -> Markup:
    return tag("text", content, x=float(x), y=float(y), text_anchor=anchor, class_=kind)


def box(x: float, y: float, width: float, height: float, colour: str) -> Markup:
    """A negative width or height reaches the other way."""
    left, top = float(min(x, x + width)), float(min(y, y + height))
    return tag("rect", x=left, y=top, width=float(abs(width)), height=float(abs(height)), fill=colour)


def rule(x1: float, y1: float, x2: float, y2: float, kind: str = "grid") -> Markup:
    return tag("line", x1=float(x1), y1=float(y1), x2=float(x2), y2=float(y2), class_=kind)


def ticks(top: float, most: int = 4) -> np.ndarray:
    """Round numbers from 0 to `top` or just beyond."""
    steps = np.array([1, 2, 5, 10]) * 10.0 ** np.floor(np.log10((top or 1) / most))
    step = steps[steps * most >= top][0]
    return np.arange(max(np.ceil(top / step - 1e-9), 1) + 1) * step


def bars(
    labels: Iterable[str], parts: Mapping[str, Iterable[float]], form: Callable[[float], str] = "{:,.0f}".format
) -> Markup:
    """A row for each label, with its total at the end. `parts` are stacked, and keyed by their colours."""
    names, values = [short(label) for label in labels], np.array([list(part) for part in parts.values()], float).T
    totals = values.sum(axis=1)
    left = max(map(len, names), default=0) * LETTER * 1.1 + 12
    scale, marks = (HALF - left - 62) / (totals.max(initial=0) or 1), []
    for row, name in enumerate(names):
        y, starts = row * _ROW, left + (np.cumsum(values[row]) - values[row]) * scale
        marks += [box(x, y + 3, size * scale, 15, c) for x, size, c in zip(starts, values[row], parts, strict=True)]
        marks += [
            text(name, left - 8, y + 15, "end"),
            text(form(totals[row]), left + totals[row] * scale + 5, y + 15, kind="value"),
        ]
    description = "; ".join(f"{name}: {form(total)}" for name, total in zip(names, totals, strict=True))
    return svg(HALF, len(names) * _ROW, marks, description)


def columns(
    counts: np.ndarray,
    colours: Sequence[str],
    axis: Mapping[float, str],
    description: str,
    below: np.ndarray | None = None,
    width: int = HALF,
) -> Markup:
    """Columns that touch. `axis` labels positions from 0 to 1; `below` hangs from the same line, in the anti colour."""
    steps = ticks(max(counts.max(), 0 if below is None else below.max(), 4), 4 if below is None else 3)
    up, down = (
        steps[: np.searchsorted(steps, own.max()) + 1] for own in (counts, counts * 0 if below is None else below)
    )
    left, top, tall = 14 + LETTER * len(f"{steps[-1]:,.0f}"), 10, 220
    scale, wide = tall / ((up[-1] + down[-1]) or 1), width - left - 34
    zero, step, marks = top + up[-1] * scale, wide / len(counts), []
    for level in (*up, *-down[1:]):
        y = zero - level * scale
        marks += [rule(left, y, left + wide, y), text(f"{abs(level):,.0f}", left - 6, y + 4, "end", "value")]
    for at, (count, colour) in enumerate(zip(counts, colours, strict=True)):
        marks.append(box(left + at * step, zero, step * 0.9, -count * scale, colour))
        marks += [] if below is None else [box(left + at * step, zero, step * 0.9, below[at] * scale, ANTI)]
    marks.append(rule(left, zero, left + wide, zero, "axis"))
    for share, label in axis.items():
        x = left + share * wide
        marks += [rule(x, top + tall, x, top + tall + 4, "axis"), text(label, x, top + tall + 18, "middle", "value")]
    return svg(width, top + tall + 24, marks, description)


def intervals(table: pd.DataFrame, metric: str) -> Markup:
    """A dot and its interval for each row of a results table. Those that are really worse than the best are grey."""
    labels = list(table.model)
    steps = ticks(table[f"{metric}_high"].max(), 6)
    left, row_height = min(max(map(len, labels)), 48) * LETTER + 20, 30
    scale, bottom, marks = (FULL - left - 60) / steps[-1], len(table) * row_height, []
    for level in steps:
        x = left + level * scale
        marks += [rule(x, 0, x, bottom), text(f"{level:.3g}", x, bottom + 16, "middle", "value")]
    for at, row in enumerate(table.to_dict("records")):
        y, colour = (at + 0.5) * row_height, GREY if row["gap_high"] < 0 else ACCENT
        low, mean, high = (left + row[metric + end] * scale for end in ("_low", "", "_high"))
        marks += [box(low, y - 1.5, high - low, 3, colour), tag("circle", cx=mean, cy=y, r=5, fill=colour)]
        marks += [
            text(labels[at][:48], left - 12, y + 4, "end"),
            text(f"{row[metric]:.3f}", high + 8, y + 4, kind="halo"),
        ]
    return svg(FULL, bottom + 22, marks, f"{metric} of each model, with its interval")
