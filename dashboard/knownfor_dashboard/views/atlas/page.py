"""Atlas: which experts are local, and which are known everywhere?"""

import streamlit as st

from knownfor.core.errors import MissingDataError
from knownfor.core.wording import counted
from knownfor.insights.locality.atlas import USUAL_MIN_CURATORS, Atlas
from knownfor_dashboard.session import selections, workspaces
from knownfor_dashboard.ui import controls, widgets
from knownfor_dashboard.ui.escaping import decimal, miles
from knownfor_dashboard.views.atlas import explore, side_by_side, topics_and_cities

study = workspaces.current()
data = study.dataset("listings")
data.need_listings()

question, choices = st.columns([11, 9], vertical_alignment="bottom")
question.markdown(
    "Which experts are local, and which are known everywhere? **Entropy** is how evenly an expert's curators fill "
    "the map; **spread** is how far away the typical one lives."
)
with choices.container(horizontal=True, horizontal_alignment="right", vertical_alignment="bottom"):
    topic = controls.topic(data.listings)
    degrees = controls.choice(
        "Grid", [0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0], selections.GRID, 1.0, "{:g}°".format, width=100
    )
    with st.popover("Who counts", icon=":material/tune:"):
        hint = "An expert with a single curator always has an entropy of 0."
        needed = controls.whole_number(
            "Fewest located curators", selections.MIN_CURATORS, USUAL_MIN_CURATORS, 1, help=hint
        )
        hint = "The others are drawn at the centre of their audience, which pulls the widely known to mid-country."
        located_only = controls.toggle("Only experts with a location of their own", selections.LOCATED_ONLY, help=hint)


def on_topic(name: str | None) -> Atlas:
    return study.remember(
        ("atlas", name, degrees, needed, located_only), lambda: Atlas(data, name, degrees, needed, located_only)
    )


atlas = on_topic(topic)
with st.spinner("Measuring"):
    headline = atlas.headline
if not headline["experts"]:
    raise MissingDataError(
        f"No {'located ' * located_only}member has {counted(needed, 'located curator')} here. Widen “Who counts”, "
        "or import more lists."
    )

widgets.figures(
    ("Experts", f"{headline['experts']:,}", f"with at least {counted(needed, 'located curator')}"),
    (
        "Located curators",
        f"{headline['located_curators']:,}",
        f"of {headline['curators']:,} with a list on {topic or 'any topic'}",
    ),
    ("Mean entropy", decimal(headline["entropy"]), f"nats, on a grid of {degrees:g}°; 0 is one cell"),
    (
        "Median spread",
        miles(headline["spread_miles"]),
        f"of {counted(headline['with_spread'], 'expert')} with a location",
    ),
)
controls.tabs(
    {
        "Map": lambda: explore.show(atlas),
        "Side by side": lambda: side_by_side.show(atlas, on_topic),
        "Topics and cities": lambda: topics_and_cities.show(study, atlas),
        "Most local, most far-reaching": lambda: explore.show_extremes(atlas),
    },
)
st.caption("Cities: GeoNames (CC BY 4.0). Outlines: Natural Earth and the US Census Bureau.")
