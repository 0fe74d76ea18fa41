"""Choosing the posts and the seeds, with help."""

import pandas as pd
import streamlit as st

from knownfor.features.corpus import Corpus
from knownfor.features.post_filter import PostFilter
from knownfor.tasks.biaswatch.seeds.hashtags import hashtag_table, with_overlaps
from knownfor.tasks.biaswatch.seeds.pairs import opposing_pairs
from knownfor.text.grammar import typed_hashtags
from knownfor.text.seeds import typed_seeds
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, tables

_HASHTAG_SELECTIONS = {"pro": selections.PRO_SEEDS, "anti": selections.ANTI_SEEDS, "drop": selections.REMOVED_THEMES}
_PAIR_COLUMNS = {
    "pro": "Pro",
    "anti": "Anti",
    "pro_authors": tables.number("Pro authors"),
    "anti_authors": tables.number("Anti authors"),
    "both": tables.number("Use both"),
    "evidence": "Why",
}
_EVIDENCE = {"names": "One says yes, the other no", "reposts": "Their users repost different accounts"}
_FILTERS = (
    selections.KEYWORDS,
    selections.SINCE,
    selections.UNTIL,
    selections.LANGUAGES,
    selections.EXCLUDED_WORDS,
    selections.EXCLUDED_ACCOUNTS,
    selections.COMMUNITIES,
    selections.WITHOUT_COPIES,
)


def choose_filter() -> PostFilter:
    in_use = any(selection.get() for selection in _FILTERS)
    words = "Words or phrases, with commas between"
    chosen: dict[str, object] = {}
    with st.popover("Posts: some" if in_use else "Posts: all", icon=":material/filter_alt:", key="post-filter"):
        chosen["keywords"] = controls.text("Containing any of", selections.KEYWORDS, placeholder=words)
        chosen["exclude_words"] = controls.text("Containing none of", selections.EXCLUDED_WORDS, placeholder=words)
        chosen["exclude_accounts"] = controls.text(
            "Not by or from", selections.EXCLUDED_ACCOUNTS, placeholder="Handles or ids, with commas between"
        )
        chosen["communities"] = controls.text(
            "By the community of", selections.COMMUNITIES, placeholder="Handles or ids, with commas between"
        )
        chosen["languages"] = controls.text(
            "In the languages", selections.LANGUAGES, placeholder="Codes, as in: es, ca"
        )
        left, right = st.columns(2)
        with left:
            chosen["since"] = controls.day("From (UTC)", selections.SINCE)
        with right:
            chosen["until"] = controls.day("To", selections.UNTIL)
        chosen["without_copies"] = controls.toggle("Without copies and hashtag stuffers", selections.WITHOUT_COPIES)
    return PostFilter.checked(chosen)


def assign(**hashtags: list[str]) -> None:
    """Sets any of `pro`, `anti` and `drop`, as one step of the browser's history."""
    change: selections.Values = {}
    for name, chosen in hashtags.items():
        change |= _HASHTAG_SELECTIONS[name].to(chosen)
    selections.select(change)


def offer(seed: str) -> None:
    """A button for each side, which adds the seed to it and takes it from the other."""
    chosen = {name: typed_seeds(_HASHTAG_SELECTIONS[name].get_all()) for name in ("pro", "anti")}
    without = {name: [other for other in own if other != seed] for name, own in chosen.items()}
    for name, own in chosen.items():
        change = without | {name: [*without[name], seed]}
        st.button(
            f"{name.capitalize()} seed", key=f"seed-{name}-{seed}", on_click=assign, kwargs=change, disabled=seed in own
        )


class SeedChoice:
    def __init__(self, study: Study, post_filter: PostFilter, corpus: Corpus) -> None:
        self.corpus = corpus
        self.hashtags = study.remember(("hashtags", post_filter), lambda: hashtag_table(corpus))
        self.pairs = study.remember(("pairs", post_filter), lambda: opposing_pairs(corpus))
        # Only the analyst knows which dispute they are studying, and which side is pro.
        if study.is_sample:
            unchosen = [name for name in ("pro", "anti") if _HASHTAG_SELECTIONS[name].get_all() is None]
            assign(**{name: list(self.pairs[name][:1]) for name in unchosen})

    def side(self, name: str) -> list[str]:
        chosen = controls.several(
            f"{name.capitalize()} seeds",
            list(self.hashtags.hashtag[: controls.MOST_OPTIONS]),
            _HASHTAG_SELECTIONS[name],
            typing=True,
            placeholder="Choose or type",
            help=f"What marks the side that is to score {1 if name == 'pro' else -1}: hashtags, @accounts, "
            '"phrases", the domains of links, or community:@account. Which side is which is up to you.',
        )
        return typed_seeds(chosen)

    def dropped(self) -> list[str]:
        """The removed themes that the chosen posts use. The others stay selected, for when the filter is widened."""
        options = list(self.hashtags.hashtag[: controls.MOST_OPTIONS])
        typed = controls.several("Removed themes", options, selections.REMOVED_THEMES, typing=True)
        removed = typed_hashtags(" ".join(typed))
        in_use = set(self.hashtags.hashtag[self.hashtags.hashtag.isin(removed)])
        return [name for name in removed if name in in_use]

    def suggest(self, key: str) -> None:
        def take(pair: pd.Series) -> None:
            assign(pro=[pair.pro], anti=[pair.anti], drop=[])

        if self.pairs.empty:
            st.markdown("These posts do not show which hashtags are opposed. Choose seeds by what they mean.")
            return
        st.markdown("**Hashtags that oppose each other.** Click a pair to take it.")
        tables.show(self.pairs.replace({"evidence": _EVIDENCE}), _PAIR_COLUMNS, key, take, height="content")

    def count(self, pro: list[str], anti: list[str], height: int) -> None:
        if self.hashtags.empty:
            return
        columns = {"hashtag": "Hashtag", "authors": tables.number("Authors"), "posts": tables.number("Posts")}
        for side, chosen in (("pro", pro), ("anti", anti)):
            if chosen:
                columns[f"with_{side}"] = tables.number(f"Also use {side} hashtags")
        commonest = self.hashtags.head(controls.MOST_OPTIONS)
        tables.show(with_overlaps(self.corpus, commonest, pro, anti), columns, height=height)

    def help(self, pro: list[str], anti: list[str]) -> list[str]:
        """The popover of suggestions and counts. It also holds the removed themes, and returns them."""
        with st.popover("Find seeds", icon=":material/search:"), st.container(width=760):
            self.suggest("pairs")
            st.button(
                "Swap the sides",
                icon=":material/swap_horiz:",
                on_click=assign,
                kwargs={"pro": anti, "anti": pro},
            )
            self.count(pro, anti, height=215)
            return self.dropped()
