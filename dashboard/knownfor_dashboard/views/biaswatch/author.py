"""One author: the evidence behind their score, how they moved, and who is like-minded."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from knownfor.core.wording import counted
from knownfor.tasks.biaswatch.columns import PARTS
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.like_minded import CONTENT_WEIGHTS
from knownfor_dashboard.session import selections
from knownfor_dashboard.ui import charts, controls, downloads, palette, tables, widgets
from knownfor_dashboard.views.biaswatch.common import SCORE, open_author

_PART_NAMES = {
    "seeds": "Seeds they used",
    "text": "What they wrote",
    "reposts": "Reposts and follows",
    "camp_sizes": "The camps' sizes",
    "meaning": "Tone and profile",
    "labels": "Your labels of others",
}
_STANDINGS = {"neither": "is on neither side", "undetermined": "is undetermined: the evidence is too thin"}
_MOST_POSTS = 500


def show(dispute: Dispute) -> None:
    author = _choose(dispute)
    standing = _STANDINGS.get(author.side) or f"is {author.side}, with a score of {author.score:+.2f}"
    basis = f"From {counted(author.posts, 'post')}; reposted by {counted(author.reposted_by, 'author')}."
    source = "This is your own label." if author.labelled else "This is inferred, and can be wrong."
    widgets.heading(f"{author.label} {standing}", f"{basis} {source}")

    widgets.link_account(author.account_id)
    left, right = st.columns([2, 3]) if pd.notna(author.get("from_text")) else (None, st.container())
    if left:
        with left:
            st.markdown("**What their lean is made of**")
            _parts(author)
            st.caption("The parts add up to the log-odds of pro against anti. A side also needs signs of an opinion.")
    with right:
        st.markdown("**How their posts leaned over time**")
        _movement(dispute, author.account_id)

    left, right = st.columns(2)
    with left:
        st.markdown("**Their hashtags**, and who else uses them")
        counts = {"posts": "Posts", "pro_authors": "Pro authors", "anti_authors": "Anti authors"}
        columns = {"hashtag": "Hashtag"} | {column: tables.number(label) for column, label in counts.items()}
        tables.show(dispute.hashtags_of(author.account_id), columns | {"theme_of": "Theme of"}, height=280)
    with right:
        st.markdown("**Their neighbours**")
        columns = {"label": "Author", "tie": "Tie", "similarity": tables.number("Text likeness", 2), "score": SCORE}
        tables.show(
            dispute.neighbours(author.account_id), columns, f"neighbours-{author.account_id}", open_author, height=280
        )

    st.markdown("**Their posts**, the most telling first")
    posts = dispute.posts(author.account_id).sort_values("lean", key=abs, ascending=False).head(_MOST_POSTS)
    columns = {
        "created_at": st.column_config.DatetimeColumn("UTC", format="YYYY-MM-DD", width=90),
        "lean": tables.number("Lean", 1, "1 is a typical pro post, and -1 a typical anti one", width=50),
        "repost_of": st.column_config.TextColumn("Repost of", width=120),
        "text": st.column_config.TextColumn("Post", width=900),
    }
    tables.show(posts, columns, **tables.post_rows(posts.text, 80))
    downloads.offer("These posts", posts.drop(columns="label"), "posts")
    _like_minded(dispute, author.account_id)


def _choose(dispute: Dispute) -> pd.Series:
    """The author in the URL, which clicks elsewhere on the page also set; at first, the most prolific."""
    prolific = dispute.people.nlargest(controls.MOST_OPTIONS, "posts").index
    accounts = dispute.data.accounts
    row = prolific[0]
    with widgets.explaining_errors():
        position = controls.account("Author", accounts, dispute.corpus.authors[prolific], selections.AUTHOR, width=320)
        row = dispute.author(accounts.ids[position])
    return dispute.people.iloc[row]


def _parts(author: pd.Series) -> None:
    parts = [part for part in PARTS if f"from_{part}" in author]
    values = [author[f"from_{part}"] for part in parts]
    colours = [palette.side_colour(1 if value > 0 else -1) for value in values]
    figure = go.Figure(
        go.Bar(
            y=[_PART_NAMES[part] for part in parts],
            x=values,
            orientation="h",
            marker_color=colours,
            texttemplate="%{x:+.1f}",
            hoverinfo="skip",
        )
    )
    reach = 1.15 * max(*map(abs, values), 1)
    figure.update_xaxes(
        title="← anti   log-odds   pro →", range=[-reach, reach], zeroline=True, zerolinecolor=palette.ink()
    )
    figure.update_yaxes(autorange="reversed")
    charts.show(figure, "author-parts", "The evidence that adds up to the score", 240)


def _movement(dispute: Dispute, account_id: str) -> None:
    movement = dispute.movement(account_id)
    if movement.empty:
        st.info("None of their posts has both a date and a lean.")
        return
    marker = {
        "color": [palette.side_colour(1 if lean > 0 else -1) for lean in movement.lean],
        "size": 6 + 12 * (movement.posts / movement.posts.max()) ** 0.5,
        "opacity": 1,
    }
    figure = go.Figure(
        go.Scatter(
            x=movement.period,
            y=movement.lean,
            customdata=movement.posts,
            mode="lines+markers",
            marker=marker,
            line={"color": palette.muted(), "width": 1},
            hovertemplate="%{x|%d %b %Y}: %{y:+.1f}, from %{customdata} posts<extra></extra>",
        )
    )
    reach = 1.2 * max(movement.lean.abs().max(), 1)
    figure.update_yaxes(title="← anti   pro →", range=[-reach, reach], zeroline=True, zerolinecolor=palette.ink())
    charts.show(figure, "movement", "The lean of the author's posts in each period", 240)


def _like_minded(dispute: Dispute, account_id: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.heading("Like-minded accounts to follow", "Ranked by likeness of content and, if weighted, of opinion.")
        approach = controls.switch(
            "Approach",
            list(CONTENT_WEIGHTS),
            selections.APPROACH,
            describe=str.capitalize,
            label_visibility="collapsed",
        )
    table = dispute.like_minded(account_id, approach=approach)
    columns = {
        "label": "Author",
        "score": SCORE,
        "content": tables.number("Content likeness", 2),
        "opinion": tables.number("Opinion likeness", 2),
    } | ({"followed": "Followed already"} if dispute.data.follows.nnz else {})
    tables.show(table, columns, f"like-minded-{account_id}", open_author, height=280)
    downloads.offer("These accounts", table.drop(columns="label"), "like-minded")
