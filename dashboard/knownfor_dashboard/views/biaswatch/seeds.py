"""Choosing the posts and the seeds, with help."""

from typing import Any

import pandas as pd
import streamlit as st

from knownfor.features.corpus import Corpus, PostFilter
from knownfor.tasks.biaswatch.options import hashtag_names
from knownfor.tasks.biaswatch.seeds import hashtag_table, opposing_pairs, with_overlaps
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import widgets

_TURN = "seed_turn"


def choose_filter(study: Study) -> PostFilter:
    names = {name: study.url_name(name) for name in ("keywords", "since", "until")}
    in_use = any(st.session_state.get(key) or st.query_params.get(key) for key in names.values())
    with st.popover("Posts: some" if in_use else "Posts: all", icon=":material/filter_alt:", key="post-filter"):
        keywords = st.text_input(
            "Containing any of",
            key=names["keywords"],
            bind="query-params",
            placeholder="Words or phrases, with commas between",
        )
        limits = {"min_value": "1990-01-01", "max_value": "2100-01-01", "bind": "query-params", "format": "YYYY-MM-DD"}
        days = {
            name: column.date_input(label, None, key=names[name], **dict[str, Any](limits))
            for column, name, label in zip(st.columns(2), ("since", "until"), ("From (UTC)", "To"), strict=True)
        }
    return PostFilter.checked({"keywords": keywords, **days})


def assign(study: Study, **hashtags: list[str]) -> None:
    """Sets the widgets `pro`, `anti` or `drop`; for use in callbacks."""
    for name, chosen in hashtags.items():
        if name == "drop":
            st.session_state[study.url_name(name)] = chosen
        else:
            st.query_params[study.url_name(name)] = chosen
    st.session_state[_TURN] = st.session_state.get(_TURN, 0) + 1


class SeedChoice:
    def __init__(self, study: Study, post_filter: PostFilter, corpus: Corpus) -> None:
        self.study, self.corpus = study, corpus
        self.hashtags = study.remember(("hashtags", post_filter), lambda: hashtag_table(corpus))
        self.pairs = study.remember(("pairs", post_filter), lambda: opposing_pairs(corpus))

    def side(self, name: str) -> list[str]:
        key = self.study.url_name(name)
        # A bound widget would leave a suggestion out of the URL, and suggestions change with the data and the filter.
        # The seeds go in as a default, since a value that is only set in the session can be lost to a quick rerun.
        widget, start = f"{key}@{st.session_state.get(_TURN, 0)}", f"{key}@start"
        if widget not in st.session_state:
            st.session_state[start] = st.query_params.get_all(key) or list(self.pairs[name][:1])
        chosen = st.multiselect(
            f"{name.capitalize()} seeds",
            list(dict.fromkeys([*self.hashtags.hashtag[: widgets.MOST_OPTIONS], *st.session_state[start]])),
            st.session_state[start],
            key=widget,
            accept_new_options=True,
            placeholder="Choose or type hashtags",
            help=f"Hashtags of the side that is to score {1 if name == 'pro' else -1}. "
            "Which side is which is up to you.",
        )
        st.query_params[key] = chosen
        return hashtag_names(chosen)

    def dropped(self) -> list[str]:
        key = self.study.url_name("drop")
        options = self.hashtags.hashtag[: widgets.MOST_OPTIONS]
        return hashtag_names(
            st.multiselect("Removed themes", options, key=key, bind="query-params", accept_new_options=True)
        )

    def help(self, pro: list[str], anti: list[str]) -> list[str]:
        """The popover of suggestions and counts; returns the removed themes, which it also holds."""

        def take(pair: pd.Series) -> None:
            assign(self.study, pro=[pair.pro], anti=[pair.anti], drop=[])

        with st.popover("Find seeds", icon=":material/search:"), st.container(width=600):
            st.markdown("**Likely opposing pairs.** Click one to use it.")
            counts = {"pro_authors": "Pro authors", "anti_authors": "Anti authors", "both": "Use both"}
            columns = {"pro": "Pro", "anti": "Anti"} | {name: widgets.number(label) for name, label in counts.items()}
            widgets.table(self.pairs, columns, "pairs", take, height="content")
            st.button(
                "Swap the sides",
                icon=":material/swap_horiz:",
                on_click=assign,
                args=(self.study,),
                kwargs={"pro": anti, "anti": pro},
            )
            columns = {"hashtag": "Hashtag", "authors": widgets.number("Authors"), "posts": widgets.number("Posts")}
            for side in ("pro", "anti"):
                columns[f"with_{side}"] = widgets.number(f"Also use {side} seeds")
            widgets.table(
                with_overlaps(self.corpus, self.hashtags.head(widgets.MOST_OPTIONS), pro, anti), columns, height=215
            )
            return self.dropped()
