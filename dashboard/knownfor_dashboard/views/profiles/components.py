"""The patterns that a factor model finds, each as tags, a map and members."""

from dataclasses import replace

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knownfor.data.dataset import Dataset
from knownfor.output.figures.figure import Figure
from knownfor.output.figures.scales import Scale
from knownfor.output.maps.tags import cell_map
from knownfor.output.maps.view import View
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, controls, downloads, fits, maps, model_form, palette, tables, widgets
from knownfor_dashboard.views.profiles import common
from knownfor_dashboard.views.profiles.reopening import WHERE_MODEL
from knownfor_dashboard.views.profiles.where import grid_of

_FACTOR_MODELS = ("bhuf-2", "bhuf+", "g-bhuf-2", "s-bhuf-2", "bhuf-1", "bnbcp", "bptf", "bhuf+-long")
"""The models whose runs have components."""
_PARTS = ("tags", "cells", "members")
_NAMING_TAGS = 3
_NAMING_SHARE = 0.3
"""A component is named after the tags that have at least this much of its first tag's share."""


def show(study: Study, data: Dataset, row: DeltaGenerator) -> None:
    with row:
        component_slot = st.container()
        meanings = model_form.model_meanings(WHERE_MODEL.task, _FACTOR_MODELS)
        model = controls.choice("Model", _FACTOR_MODELS, selections.COMPONENT_MODEL, width=170, help=meanings)
        request = common.choose_request(study, WHERE_MODEL, model)
    st.caption("A component is a pattern that the model found: a group of members whom some places list for some tags.")
    run = fits.run_for(study, request)
    tags, cells, members = (study.table(run, f"component_{part}") for part in _PARTS)
    names = _names(tags, cells)
    with component_slot:
        number = controls.choice(
            "Component", list(names.index), selections.COMPONENT, describe=lambda at: f"{at}. {names[at]}"
        )

    # One frame for all components, so that they can be compared.
    view = View.around(cells, 640, 380, cells.share * cells.listings, margin=grid_of(run) / 2)
    left, middle, right = st.columns([1, 2, 1])
    with left:
        _tags(tags[tags.component == number])
    with middle:
        _places(cells[cells.component == number], grid_of(run), view)
    with right:
        widgets.heading("Members", "Who gets its listings.")
        columns = {"label": "Member", "share": st.column_config.NumberColumn("Share", format="percent")}
        tables.show(tables.with_labels(data, members[members.component == number]), columns, height="content")
    with st.container(horizontal=True):
        for part in _PARTS:
            downloads.offer(f"All components' {part}", study.table(run, f"component_{part}"), f"component-{part}")
    common.footer(study, run)


def _names(tags: pd.DataFrame, cells: pd.DataFrame) -> pd.Series:
    """Each component's leading tags and first place."""
    largest = tags.groupby("component").share.transform("max")
    leading = tags[tags.share >= _NAMING_SHARE * largest].groupby("component").head(_NAMING_TAGS)
    return leading.groupby("component").tag.agg(", ".join) + " · " + cells.groupby("component").name.first()


def _tags(tags: pd.DataFrame) -> None:
    widgets.heading("Tags", f"Each tag's share of its {tags.listings.iloc[0]:,.0f} listings.")
    figure = charts.bars(tags.tag, tags.share, "", palette.category(0), "%{x:.1%}").update_xaxes(tickformat=".0%")
    charts.show(figure, "component-tags", "The component's tags", 60 + 30 * len(tags))


def _places(cells: pd.DataFrame, degrees: float, view: View) -> None:
    widgets.heading("Places", "Where its curators are.")
    scale = replace(Scale.from_zero("Share of its listings", cells.share, palette.current()), number_format=".0%")
    with_tips = cells.assign(tip=cells.share.map("{:.1%} of its listings".format))
    caption = Figure("Where one pattern's curators are", "")
    maps.show(cell_map(caption, with_tips, "share", scale, degrees, view, palette.current()), "component")
