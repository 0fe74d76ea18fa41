"""What a map of the Atlas shows, and how."""

from collections.abc import Sequence

from knownfor.insights.locality.atlas import Atlas
from knownfor.output.figures.atlas import MEASURES
from knownfor.output.maps.atlas import ExpertMaps, styles_for
from knownfor_dashboard.session import selections
from knownfor_dashboard.ui import controls, palette


def choose_maps(atlases: Sequence[Atlas]) -> ExpertMaps:
    """Offers the measures that there is something to draw for."""
    offered = [name for name, measure in MEASURES.items() if any(styles_for(one, measure) for one in atlases)]
    name = controls.switch("Colour by", offered or ["Experts"], selections.MEASURE, label_visibility="collapsed")
    styles = max((styles_for(one, MEASURES[name]) for one in atlases), key=len) or ["Heat"]
    style = controls.choice("Draw as", styles, selections.MAP_STYLE, label_visibility="collapsed", width=125)
    return ExpertMaps(atlases, MEASURES[name], style, palette.current())
