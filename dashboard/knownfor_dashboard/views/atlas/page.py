"""Atlas: which experts are local, and which are known everywhere?"""

import streamlit as st

from knownfor.core import units
from knownfor.core.errors import MissingDataError
from knownfor.core.wording import counted, decimal
from knownfor.insights.locality.atlas import USUAL_MIN_CURATORS
from knownfor.insights.locality.grids import GRIDS
from knownfor.output.outlines import CREDITS
from knownfor_dashboard.session import selections, workspaces
from knownfor_dashboard.ui import controls, widgets
from knownfor_dashboard.ui.widgets import Figure
from knownfor_dashboard.views.atlas import explore, extremes, side_by_side, topics_and_cities

study = workspaces.current()
data = study.dataset("listings")
data.need_listings()

headlines, choices = st.columns([14, 6], vertical_alignment="center")
with choices.container(horizontal=True, horizontal_alignment="right", wrap=False):
    topic = controls.topic(data.listings, label_visibility="collapsed", width="stretch")
    with st.popover("Options", icon=":material/tune:"):
        hint = f"For entropy and the map's cells. One degree is {units.preferred().say(69)} from north to south."
        degrees = controls.choice("Grid", GRIDS, selections.GRID, study.fitting_grid(), "{:g}°".format, help=hint)
        hint = "A single curator says nothing of how scattered an audience is."
        needed = controls.whole_number(
            "Fewest located curators", selections.MIN_CURATORS, USUAL_MIN_CURATORS, 1, help=hint
        )

atlas = study.atlas(topic, degrees, needed)
with st.spinner("Measuring"):
    headline = atlas.headline
if not headline["experts"]:
    raise MissingDataError(
        f"No member has {counted(needed, 'located curator')} here. Lower that under Options, or import more lists."
    )
if not atlas.is_measured and not atlas.experts.country.count() and not atlas.curators.country.count():
    atlas.need_measures()

on_topic = f"of {headline['curators']:,} with a list on {topic or 'any topic'}"
curators = Figure("Located curators", f"{headline['located_curators']:,}", on_topic)
with headlines:
    if atlas.is_measured:
        widgets.figures(
            Figure("Experts", f"{headline['experts']:,}", f"with at least {counted(needed, 'located curator')}"),
            curators,
            Figure("Mean locality", decimal(headline["locality"]), "0 is chance, 1 is all neighbours"),
            Figure(
                "Median spread",
                units.preferred().say(headline["spread_miles"]),
                f"of {counted(headline['with_spread'], 'expert')} with a location",
            ),
        )
    else:
        located = Figure("Located members", f"{headline['located_experts']:,}", f"of {headline['experts']:,}")
        widgets.figures(located, curators)

if atlas.is_measured:
    controls.tabs(
        {
            "Map": lambda: explore.show(atlas),
            "Side by side": lambda: side_by_side.show(study, atlas),
            "Topics and cities": lambda: topics_and_cities.show(study, atlas),
            "Most local, most far-reaching": lambda: extremes.show(atlas),
        }
    )
else:
    st.info("No curator is placed at a town, so this shows where accounts are, and not where they are known.")
    explore.show(atlas)
st.caption(CREDITS)
