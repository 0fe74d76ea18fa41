"""The controls that answer a file's question, and the column mapper."""

from typing import cast

import pandas as pd
import streamlit as st

from knownfor.api.types import Answer, Preview
from knownfor_dashboard.session import workspaces

_ACCOUNT = "Its id, @handle or address"
_CHOICES = {
    "accounts": {
        "On a list": "members_of",
        "Followers of an account": "followers_of",
        "Followed by an account": "followed_by",
        "Just accounts": "as_is",
    },
    "lists": {"One account is on them all": "lists_with", "Just lists": "as_is"},
}
_ROLE_LABELS = {
    "author": "Author's handle",
    "author_address": "Author's Mastodon address",
    "author_display_name": "Author's display name",
    "author_joined": "Author's sign-up date",
    "post_url": "Link to the post",
    "source": "Account that acts",
    "target": "Account acted on",
    "relation": "Kind of tie",
    "curator": "Curator's handle",
    "member": "Member's handle",
    "follower": "Follower's handle",
    "followee": "Followee's handle",
    "repost_of_author": "Reposted author's handle",
    "repost_of_author_id": "Reposted author's id",
    "repost_of_post_id": "Reposted post's id",
    "row_id": "Row's own id",
    "created_at": "Time",
}
_AS_REPOSTS = {"follower": "author", "followee": "repost_of_author"}
_MOST_COLUMNS = 40


def ask(subject: str, key: str, several: bool) -> Answer:
    """Empty until the answer is complete."""
    if subject == "owner":
        owner = st.text_input("Whose is it?", key=f"owner-{key}", placeholder=_ACCOUNT, width=360).strip()
        return {"owner": owner} if owner else {}
    choice = st.segmented_control(f"These {subject} are", list(_CHOICES[subject]), key=f"tie-{key}")
    if not choice:
        return {}
    tie = _CHOICES[subject][choice]
    if tie == "as_is":
        return {"as_is": True}
    fields = {tie: ("Which account?", _ACCOUNT)}
    if tie == "members_of":
        fields = {
            tie: ("Which list?", "Its id, address or name"),
            "owner": ("Its owner", "Optional; another file may say"),
            "list_name": ("Its name", "Optional; another file may say"),
        }
    answer = {}
    for column, (name, (label, hint)) in zip(st.columns(3), fields.items(), strict=False):
        answer[name] = column.text_input(label, key=f"{name}-{key}", placeholder=hint).strip()
    if several:
        st.caption("Write {digits} for the number in each file's name, or {stem} for the whole name.")
    return cast(Answer, answer) if answer[tie] else {}


def map_columns(file: Preview, key: str) -> Answer:
    """Empty until the analyst changes something, or confirms what is proposed."""
    header = [name for name in dict.fromkeys(file.header) if name]
    rows = [dict(zip(file.header, row, strict=False)) for row in file.cells]
    st.dataframe(pd.DataFrame(rows, columns=header[:_MOST_COLUMNS]), hide_index=True, height="content")

    layouts = workspaces.current().table_layouts()
    stances_last = sorted(layouts, key=lambda table: table == "stances")
    table = st.segmented_control(
        "Each row is one of", stances_last, default=file.layout, required=True, key=f"table-{key}"
    )
    layout = layouts[table or file.layout]
    needed = [role for alternatives in layout.needs for role in alternatives]
    matched = file.columns if table == file.layout else _carried_over(file, table)
    options = ["", *header]  # A box that opens on a column can be emptied only by choosing this.
    columns = {}
    with st.container(horizontal=True):
        for role in dict.fromkeys([*needed, *layout.roles]):
            label = f"**{_role_label(role)}**" if role in needed else _role_label(role)
            if table == file.layout and role in file.assumed:
                label += " :orange-badge[assumed]"
            index = options.index(matched[role]) if matched.get(role) in options else 0
            columns[role] = st.selectbox(
                label, options, index, lambda name: name or "–", key=f"{table}-{role}-{key}", width=230
            )
    needs = "; ".join(" or ".join(map(_role_label, alternatives)) for alternatives in layout.needs)
    st.caption(f"This table needs: {needs.lower()}. Your mapping is remembered for files with these columns.")

    answer: Answer = {}
    if columns.get("text") and not any(columns[role] for role in layout.needs[0]):
        owner = st.text_input("Or who wrote them all?", key=f"by-{key}", placeholder=_ACCOUNT, width=360)
        if owner:
            answer["owner"] = owner
    chosen = {role: column for role, column in columns.items() if column}
    is_confirmed = False
    if file.question and file.question.is_proposed and chosen == file.columns:
        is_confirmed = st.checkbox(f"Yes, read it as {table} with these columns", key=f"confirm-{key}")
    if chosen and (chosen != file.columns or is_confirmed):
        answer["columns"] = columns
        if file.remembered:
            st.warning(
                f"Files with these columns are now read as {file.layout}, with another mapping. "
                "Importing replaces that mapping with this one, also for later files."
            )
    return answer


def _carried_over(file: Preview, table: str | None) -> dict[str, str]:
    """An edge list keeps its two accounts when its rows are called reposts instead of follows."""
    if (file.layout, table) != ("follows", "reposts"):
        return {}
    return {_AS_REPOSTS[role]: name for role, name in file.columns.items() if role in _AS_REPOSTS}


def _role_label(role: str) -> str:
    return _ROLE_LABELS.get(role, role.replace("_", " ").capitalize())
