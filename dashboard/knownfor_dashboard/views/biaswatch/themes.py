"""What is being said: the themes from words, one of them up close, and the analyst's changes to them."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from knownfor.core.errors import KnownforError
from knownfor.core.wording import counted
from knownfor.insights.conversation.themes import Themes
from knownfor.tasks.biaswatch.sides import STANCES
from knownfor.text.seeds import typed_seeds
from knownfor_dashboard.session import selections
from knownfor_dashboard.ui import controls, downloads, palette, tables
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.biaswatch import seeds
from knownfor_dashboard.views.biaswatch.reading import Reading

_HEIGHT = 430
_QUOTED = 4
_AUTHORS_SHOWN = 100
_FAULT = "theme-edit-fault"


def show(reading: Reading) -> None:
    themes = reading.conversation.themes
    if fault := st.session_state.pop(_FAULT, None):
        st.error(literal(fault))
    if len(themes.names):
        name = controls.chosen(selections.WORD_THEME, list(themes.names)) or themes.names[0]
        left, right = st.columns([11, 9])
        with left:
            overview(themes, selections.WORD_THEME.set)
        with right:
            _one_theme(reading, themes.table.iloc[themes.names.get_loc(name)])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(literal(" ".join(themes.notes)), width="stretch")
        reading.offer_encoder()
        if themes.hidden:
            with st.popover("Hidden themes"):
                for hidden in themes.hidden:
                    restore = _editing(reading, reading.study.restore_themes, hidden)
                    st.button(literal(f"Bring back: {hidden}"), type="tertiary", on_click=restore)
        downloads.offer("Themes", themes.table, "word-themes")
        posts = len(themes.of_post)
        study, conversation = reading.study.uncached(), reading.conversation
        downloads.offer_unread(
            "Each post's theme", lambda: study.post_themes(conversation), pd.DataFrame(), posts, "post-themes"
        )


def overview(themes: Themes, on_pick: Callable[[str], None]) -> None:
    """A row for each theme, with a bar for its share of each side's posts, or of all."""
    table = themes.table
    shares = {"share": ("Of all posts", 0)}
    if themes.voices.has_sides:
        shares = {"of_pro": ("Of pro posts", 1), "of_anti": ("Of anti posts", -1)}
    percents = 100 * table[list(shares)].fillna(0)
    longest = max(float(percents.to_numpy().max()), 1)
    columns: dict[str, Any] = {
        "theme": st.column_config.TextColumn("Theme (click one to read it)", width=330),
        "authors": tables.number("Authors", width=65),
    }
    for name, (heading, side) in shares.items():
        colour = palette.side_colour(side)
        columns[name] = st.column_config.ProgressColumn(
            heading, format="%.0f%%", max_value=longest, color=colour, width=110
        )
    height = tables.height_for(len(table), _HEIGHT)
    tables.show(table.assign(**percents), columns, "word-themes", lambda row: on_pick(row.theme), height=height)


def _one_theme(reading: Reading, theme: pd.Series) -> None:
    themes = reading.conversation.themes
    peak = "" if pd.isna(theme.peak) else f" The busiest day was {theme.peak.day} {theme.peak:%B %Y}."
    with st.container(height=_HEIGHT, border=False):
        with st.container(gap=None):
            st.markdown(f"**{literal(theme.theme)}**")
            st.caption(f"{counted(theme.posts, 'post')} with {counted(theme.texts, 'different text')}.{peak}")
        with st.container(horizontal=True):
            _edit(reading, theme)
            _as_seed(theme.phrases)
            with st.popover("Authors"), st.container(width=480):
                columns = {"label": "Author", "posts": tables.number("Posts")}
                tables.show(themes.authors(theme.theme).head(_AUTHORS_SHOWN), columns, height=280)
        _quote(themes, theme.theme)


def _quote(themes: Themes, name: str) -> None:
    typical = themes.typical(name, _QUOTED)
    if themes.voices.has_sides:  # The sides take turns, so that what each says is in view.
        typical = typical.iloc[typical.groupby(typical.side.map(STANCES).fillna(0)).cumcount().argsort(kind="stable")]
    typical = typical.head(2 * _QUOTED)
    for post in typical.assign(label=tables.with_names(typical.label, typical.account_id)).to_dict("records"):
        day = "" if pd.isna(post["created_at"]) else f"{post['created_at']:%d %b %Y}"
        by = post["label"] if pd.isna(post["repost_of"]) else f"{post['label']}, reposting {post['repost_of']}"
        with st.container(border=True, gap=None):
            st.text(" ".join(post["text"].split()))
            st.caption(literal(" · ".join(filter(None, [post.get("side", "").capitalize(), by, day]))))


def _edit(reading: Reading, theme: pd.Series) -> None:
    study = reading.study
    others = [name for name in reading.conversation.themes.names if name != theme.theme]
    name_key, other_key = f"theme-name-{theme.theme}", f"theme-other-{theme.theme}"

    def rename_to(key: str) -> None:
        name = " ".join((st.session_state[key] or "").split())
        _editing(reading, study.rename_themes, theme.theme, name)()
        if _FAULT not in st.session_state:
            selections.WORD_THEME.set(name)

    with st.popover("Edit", icon=":material/edit:"), st.container(width=380):
        st.text_input("Rename it", theme.theme, key=name_key, on_change=rename_to, args=(name_key,))
        st.selectbox("Or merge it into", others, None, key=other_key, on_change=rename_to, args=(other_key,))
        with st.container(horizontal=True):
            st.button("Hide it", on_click=_editing(reading, study.hide_themes, theme.theme))
            st.button(
                "Undo my changes",
                on_click=_editing(reading, study.restore_themes, theme.theme),
                disabled=not theme.edited,
            )


def _editing(reading: Reading, edit: Callable[..., None], *arguments: str) -> Callable[[], None]:
    """A widget's callback, which keeps a refusal for the page to show."""

    def apply() -> None:
        try:
            edit(*arguments, conversation=reading.conversation)
        except KnownforError as error:
            st.session_state[_FAULT] = str(error)

    return apply


def _as_seed(phrases: str) -> None:
    with st.popover("Take a seed from it"), st.container(width=440, gap="xsmall"):
        for phrase in filter(None, phrases.split(", ")):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(phrase, width="stretch")
                [seed] = typed_seeds(phrase if phrase.startswith("#") else f'"{phrase}"')
                seeds.offer(seed)
