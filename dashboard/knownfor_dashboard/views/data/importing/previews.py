"""A card for each chosen file: how it will be read, or what it needs to be told."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import PurePath

import pandas as pd
import streamlit as st

from knownfor.api.types import Answer, Preview
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.data.importing.answers import ask, map_columns

_ASKED_SINGLY = 8


def show(files: list[Preview], answered: Callable[[dict[str, Answer]], list[Preview]]) -> dict[str, Answer]:
    """Gives the answers by file. `answered` previews the files again with them."""
    answers: dict[str, Answer] = {}
    results = []
    for group in _groups(files):
        file = group[0]
        needs_a_look = bool(file.question or file.assumed)
        icon = ":material/help:" if needs_a_look else ":material/check:"
        title = literal(_title(file, others=len(group) - 1))
        with st.expander(title, expanded=needs_a_look or len(files) == 1, icon=icon):
            answer = _controls(file, several=len(group) > 1)
            results.append((file, st.container()))
        answers |= {each.source: answer for each in group if answer}
    now = {file.source: file for file in (answered(answers) if answers else files)}
    for file, place in results:
        if result := now.get(file.source):
            with place:
                _result(result, file.source in answers)
    return answers


def _title(file: Preview, others: int) -> str:
    name = f"{file.source} (and {others:,} more like it)" if others else file.source
    if file.question:
        return f"{name} {file.question.doubt}"
    title = f"{name}: {file.table} ({file.format})"
    return f"{title}, with columns assumed from their values" if file.assumed else title


def _groups(files: list[Preview]) -> list[list[Preview]]:
    """Files that can share a card: those with one header, an archive's, and great numbers of one kind."""
    groups: defaultdict[object, list[Preview]] = defaultdict(list)
    last_by_name = {file.source: file for file in files}
    files = sorted(last_by_name.values(), key=lambda file: (not file.question, file.source))
    few = sum(file.question is not None for file in files) <= _ASKED_SINGLY
    for file in files:
        subject = file.question.subject if file.question else None
        if file.header or not subject:
            groups[file.header, file.format, file.table, tuple(file.columns.items())].append(file)
        elif subject == "owner":
            groups[PurePath(file.source).parent, PurePath(file.source).suffix].append(file)
        else:
            groups[file.source if few else "", subject].append(file)
    return list(groups.values())


def _controls(file: Preview, several: bool) -> Answer:
    key = file.source + repr(file.header)
    if not file.question:
        wants_mapping = file.header and st.toggle("Map its columns", bool(file.assumed), key=f"map-{key}")
        return map_columns(file, key) if wants_mapping else {}
    answer = map_columns(file, key) if file.header else ask(file.question.subject, key, several)
    return {"skip": True} if st.checkbox("Leave it out", key=f"skip-{key}") else answer


def _result(file: Preview, answered: bool) -> None:
    if file.rows:
        st.caption(f"The first {file.table}, as they will be read")
        st.dataframe(pd.DataFrame(file.rows), hide_index=True, height="content", placeholder="–")
        if file.notes:
            st.caption("  \n".join(map(literal, file.notes)))
    elif file.question and answered:
        st.warning(literal(file.question.text))
