"""The three tabs that need no seeds: when, what, and who. Once there are sides, each gains them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import streamlit as st

from knownfor.insights.conversation.conversation import Conversation
from knownfor_dashboard.session import selections
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.views.biaswatch import communities, copies, over_time, people, review, summary, themes
from knownfor_dashboard.views.biaswatch.reading import Reading

THEMES_TAB = "Themes"


@dataclass(frozen=True)
class Answer:
    reading: Reading
    with_everything: Callable[[], Conversation]
    """Gives the conversation before any copies or accounts were left out."""
    suggest_seeds: Callable[[], None]

    def when(self) -> None:
        reading = self.reading
        beside, main = st.columns([4, 15])
        with beside:
            self._sides()
            copies.offer_leaving_out(reading, "summary")
        is_dated = not np.isnat(reading.corpus.posts.created_at).all()
        with main:
            if is_dated:
                shown = over_time.main_chart(reading.conversation)
            else:
                self._without_dates()
        if reading.post_filter.without_copies:
            widgets.heading("What changes without the copies")
            copies.show_changes(reading, self.with_everything)
        if not reading.dispute:
            self.suggest_seeds()
        if is_dated:
            over_time.details(reading.conversation, *shown)
        elif reading.dispute:
            people.distribution(reading.dispute)

    def what(self) -> None:
        themes.show(self.reading)
        copies.show(self.reading, self.with_everything)
        if self.reading.dispute:
            review.show(self.reading.dispute)

    def who(self) -> None:
        with widgets.explaining_errors():
            communities.show(self.reading.conversation.communities)
        if self.reading.dispute:
            people.show(self.reading.study, self.reading.dispute)

    def _sides(self) -> None:
        if self.reading.dispute:
            summary.as_column(self.reading.study, self.reading.dispute)
            return
        corpus = self.reading.corpus
        st.metric("Posts", f"{len(corpus.posts):,}")
        st.metric("Authors", f"{len(corpus.authors):,}")
        st.info("Give each side a seed to see who is on it. Take seeds from Themes, or whole communities from People.")

    def _without_dates(self) -> None:
        def open_theme(name: str) -> None:
            selections.select(selections.WORD_THEME.to(name) | selections.TAB.to(THEMES_TAB))

        found = self.reading.conversation.themes
        if len(found.names):
            themes.overview(found, open_theme)
        st.caption(" ".join(["Themes over time need dates, and these posts have none.", *found.notes]))
