"""Choosing the posts and the seeds, with help."""

import pandas as pd
import streamlit as st

from knownfor.features.corpus import Corpus, PostFilter
from knownfor.tasks.biaswatch.options import hashtag_names
from knownfor.tasks.biaswatch.seeds import hashtag_table, opposing_pairs, with_overlaps
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, tables

_HASHTAG_SELECTIONS = {"pro": selections.PRO_SEEDS, "anti": selections.ANTI_SEEDS, "drop": selections.REMOVED_THEMES}


def choose_filter() -> PostFilter:
    in_use = any(selection.get() for selection in (selections.KEYWORDS, selections.SINCE, selections.UNTIL))
    with st.popover("Posts: some" if in_use else "Posts: all", icon=":material/filter_alt:", key="post-filter"):
        hint = "Words or phrases, with commas between"
        keywords = controls.text("Containing any of", selections.KEYWORDS, placeholder=hint)
        left, right = st.columns(2)
        with left:
            since = controls.day("From (UTC)", selections.SINCE)
        with right:
            until = controls.day("To", selections.UNTIL)
    return PostFilter.checked({"keywords": keywords, "since": since, "until": until})


def assign(**hashtags: list[str]) -> None:
    """Sets any of `pro`, `anti` and `drop`, as one step of the browser's history."""
    change: selections.Values = {}
    for name, chosen in hashtags.items():
        change |= _HASHTAG_SELECTIONS[name].to(chosen)
    selections.select(change)


class SeedChoice:
    def __init__(self, study: Study, post_filter: PostFilter, corpus: Corpus) -> None:
        self.corpus = corpus
        self.hashtags = study.remember(("hashtags", post_filter), lambda: hashtag_table(corpus))
        self.pairs = study.remember(("pairs", post_filter), lambda: opposing_pairs(corpus))
        # Suggestions change with the data and the filter, so those that are taken go into the URL.
        unchosen = [name for name in ("pro", "anti") if _HASHTAG_SELECTIONS[name].get_all() is None]
        if len(self.pairs):
            assign(**{name: list(self.pairs[name][:1]) for name in unchosen})

    def side(self, name: str) -> list[str]:
        chosen = controls.several(
            f"{name.capitalize()} seeds",
            list(self.hashtags.hashtag[: controls.MOST_OPTIONS]),
            _HASHTAG_SELECTIONS[name],
            typing=True,
            placeholder="Choose or type hashtags",
            help=f"Hashtags of the side that is to score {1 if name == 'pro' else -1}. "
            "Which side is which is up to you.",
        )
        return hashtag_names(chosen)

    def dropped(self) -> list[str]:
        """The removed themes that the chosen posts use. The others stay selected, for when the filter is widened."""
        options = list(self.hashtags.hashtag[: controls.MOST_OPTIONS])
        removed = hashtag_names(controls.several("Removed themes", options, selections.REMOVED_THEMES, typing=True))
        in_use = set(self.hashtags.hashtag[self.hashtags.hashtag.isin(removed)])
        return [name for name in removed if name in in_use]

    def help(self, pro: list[str], anti: list[str]) -> list[str]:
        """The popover of suggestions and counts; returns the removed themes, which it also holds."""

        def take(pair: pd.Series) -> None:
            assign(pro=[pair.pro], anti=[pair.anti], drop=[])

        with st.popover("Find seeds", icon=":material/search:"), st.container(width=600):
            st.markdown("**Likely opposing pairs.** Click one to use it.")
            counts = {"pro_authors": "Pro authors", "anti_authors": "Anti authors", "both": "Use both"}
            columns = {"pro": "Pro", "anti": "Anti"} | {name: tables.number(label) for name, label in counts.items()}
            tables.show(self.pairs, columns, "pairs", take, height="content")
            st.button(
                "Swap the sides",
                icon=":material/swap_horiz:",
                on_click=assign,
                kwargs={"pro": anti, "anti": pro},
            )
            columns = {"hashtag": "Hashtag", "authors": tables.number("Authors"), "posts": tables.number("Posts")}
            for side in ("pro", "anti"):
                columns[f"with_{side}"] = tables.number(f"Also use {side} seeds")
            tables.show(
                with_overlaps(self.corpus, self.hashtags.head(controls.MOST_OPTIONS), pro, anti), columns, height=215
            )
            return self.dropped()
