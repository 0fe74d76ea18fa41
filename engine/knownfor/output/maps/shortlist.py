"""The map of a few recommended experts, numbered by rank."""

import numpy as np
import pandas as pd
from markupsafe import Markup

from knownfor.core.wording import counted
from knownfor.output.figures.palette import Palette
from knownfor.output.maps import labels, legend, marks
from knownfor.output.maps.drawing import Map
from knownfor.output.maps.view import View
from knownfor.output.markup import TO_BASELINE, tag

_EXPERT_PIXELS = 11
_HOME_PIXELS = 15
_MEMBER_PIXELS = 3.5


def shortlist_map(
    proposed: pd.DataFrame,
    home: pd.DataFrame,
    members: pd.DataFrame,
    home_name: str,
    palette: Palette,
    size: tuple[int, int],
) -> Map:
    """`home` is the curator or the place that the experts are for. `members` are listed already, or are examples."""
    experts = proposed.dropna(subset="latitude")
    home = home.dropna(subset="latitude")
    members = members.dropna(subset="latitude")
    view = View.around(pd.concat([home, experts]), *size, margin=0.03)
    experts = experts.assign(
        title=experts["rank"].astype(str) + ". " + experts.label,
        tip=experts.reason,
        pick=experts.expert_id,
        radius=_EXPERT_PIXELS,
        colour=palette.category(1),
    )
    members = members.assign(
        title=members.label,
        tip=members.lists,
        pick=members.account_id,
        radius=_MEMBER_PIXELS,
        colour=palette.category(0),
    )
    home = home.assign(title=home.label, radius=_HOME_PIXELS, colour="none")
    ranks, has_crowds = _ranks(view, experts)
    layers = [
        marks.arcs(view, home, experts, palette.category(1)) if len(home) else Markup(),
        marks.dots(view, members, fill_opacity="0.6"),
        labels.city_names(view, pd.concat([home, experts]), "radius", palette),
        marks.dots(view, home, stroke=palette.ink, stroke_width="2"),
        marks.dots(view, experts, stroke=palette.paper),
        ranks,
    ]
    recommended = "Recommended (+ means several)" if has_crowds else "Recommended"
    key = [legend.swatch("dot", palette.category(1), recommended, palette)]
    if len(members):
        key.append(legend.swatch("dot", palette.category(0), "Listed already", palette))
    if len(home):
        key.append(legend.swatch("ring", palette.ink, home_name, palette))
    missing = len(proposed) - len(experts)
    note = f"The map leaves out {counted(missing, 'expert')} without a location." if missing else ""
    return Map("Where the recommended experts are", "Each is numbered by rank.", view, palette, layers, key, note)


def _ranks(view: View, experts: pd.DataFrame) -> tuple[Markup, bool]:
    """The numbers of the dots that lie on top, and whether any of those covers another."""
    points = view.pixels(experts)
    covers = np.linalg.norm(points[:, None] - points, axis=2) < 1.5 * _EXPERT_PIXELS
    style = {"y": TO_BASELINE, "text_anchor": "middle", "fill": "#fff", "font_weight": "700", "pointer_events": "none"}
    numbers = []
    for row, rank in enumerate(experts["rank"]):
        if not covers[row, :row].any():
            number = f"{rank}+" if covers[row].sum() > 1 else rank
            numbers.append(marks.pin(*points[row], tag("text", number, **style)))
    return tag("g", *numbers), bool(covers.sum() > len(points))
