"""Atlas: which experts are local, and which are known everywhere?"""

import streamlit as st

from knownfor.core.errors import MissingDataError
from knownfor.core.wording import counted, decimal, miles
from knownfor.insights.locality.atlas import USUAL_MIN_CURATORS
from knownfor.output.outlines import CREDITS
from knownfor_dashboard.session import selections, workspaces
from knownfor_dashboard.ui import controls, widgets
from knownfor_dashboard.ui.widgets import Figure
from knownfor_dashboard.views.atlas import explore, side_by_side, topics_and_cities

GRIDS = (0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0)

study = workspaces.current()
data = study.dataset("listings")
data.need_listings()

left, right = st.columns([11, 9], vertical_alignment="bottom")
left.markdown(
    "Which experts are local, and which are known everywhere? **Entropy** grows as the curators who list an expert "
    "are spread over more places. **Spread** is how far away the typical one lives."
)
with right.container(horizontal=True, horizontal_alignment="right", vertical_alignment="bottom"):
    topic = controls.topic(data.listings)
    hint = "The side of the map's cells. One degree is about 70 miles from north to south."
    degrees = controls.choice("Grid", GRIDS, selections.GRID, 1.0, "{:g}°".format, width=100, help=hint)
    with st.popover("Who counts", icon=":material/tune:"):
        hint = "An expert with a single curator always has an entropy of 0."
        needed = controls.whole_number(
            "Fewest located curators", selections.MIN_CURATORS, USUAL_MIN_CURATORS, 1, help=hint
        )
        hint = "The others are drawn at the centre of their audience, which for the widely known is mid-country."
        located_only = controls.toggle("Only experts with a location of their own", selections.LOCATED_ONLY, help=hint)

atlas = study.atlas(topic, degrees, needed, located_only)
with st.spinner("Measuring"):
    headline = atlas.headline
if not headline["experts"]:
    member = "located member" if located_only else "member"
    raise MissingDataError(
        f"No {member} has {counted(needed, 'located curator')} here. Widen “Who counts”, or import more lists."
    )

widgets.figures(
    Figure("Experts", f"{headline['experts']:,}", f"with at least {counted(needed, 'located curator')}"),
    Figure(
        "Located curators",
        f"{headline['located_curators']:,}",
        f"of {headline['curators']:,} with a list on {topic or 'any topic'}",
    ),
    Figure("Mean entropy", decimal(headline["entropy"]), f"0 means that all curators are in one cell of {degrees:g}°"),
    Figure(
        "Median spread",
        miles(headline["spread_miles"]),
        f"of {counted(headline['with_spread'], 'expert')} with a location",
    ),
)
controls.tabs(
    {
        "Map": lambda: explore.show(atlas),
        "Side by side": lambda: side_by_side.show(study, atlas),
        "Topics and cities": lambda: topics_and_cities.show(study, atlas),
        "Most local, most far-reaching": lambda: explore.show_extremes(atlas),
    }
)
st.caption(CREDITS)
