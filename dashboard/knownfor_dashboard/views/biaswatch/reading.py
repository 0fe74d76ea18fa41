"""The conversation that the page shows: its posts, with the sides once there are seeds."""

from dataclasses import dataclass
from functools import cached_property

import streamlit as st

from knownfor.api import Workspace
from knownfor.features.corpus import Corpus
from knownfor.features.meanings import unread_texts
from knownfor.features.post_filter import PostFilter
from knownfor.insights.conversation.conversation import Conversation
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui.escaping import literal

_READ_UNASKED = 200
"""The encoder reads this many texts in a few seconds."""


@dataclass(frozen=True)
class Reading:
    study: Study
    post_filter: PostFilter
    corpus: Corpus
    wants_encoder: bool
    dispute: Dispute | None = None

    @cached_property
    def conversation(self) -> Conversation:
        """Themes come from words alone until the encoder has read the posts, so that the page opens at once."""
        encoder = self.wants_encoder and not self._waits_for_encoder
        chosen = {} if self.dispute else self.post_filter.model_dump()
        key = (
            "conversation",
            self.post_filter,
            self.dispute and self.dispute.run.id,
            encoder,
            self.study.last_written(),
        )
        return self.study.remember(
            key, lambda: self.study.conversation(self.dispute, encoder=encoder, **chosen), large=True
        )

    def offer_encoder(self) -> None:
        if self._waits_for_encoder and st.button(
            "Find the themes with the encoder",
            type="tertiary",
            help="These are from words alone. It takes a few minutes, once.",
        ):
            bar = st.progress(0)

            def progress(done: float, step: str) -> None:
                bar.progress(min(done, 1.0), literal(step))

            Workspace(self.study.folder, progress).conversation(**self.post_filter.model_dump())
            st.rerun()

    @cached_property
    def _waits_for_encoder(self) -> bool:
        if not self.wants_encoder:
            return False
        read = sorted(path.name for path in self.study.folder.glob("cache/vectors/*/*"))
        key = ("unread", self.post_filter, self.study.encoder(), read)
        return self.study.remember(key, lambda: unread_texts(self.corpus)) > _READ_UNASKED
