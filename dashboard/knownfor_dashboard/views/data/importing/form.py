"""Choosing files, and importing them."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from knownfor.api import Workspace
from knownfor.api.types import (
    Answer,
    DateOrder,
    DateOrderError,
    Preview,
    Question,
    Source,
    UnansweredError,
    Upload,
    asking,
)
from knownfor.core.wording import counted
from knownfor.data.receipt import Receipt
from knownfor_dashboard.session import workspaces
from knownfor_dashboard.session.access import on_this_machine
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.data.importing import guide, previews
from knownfor_dashboard.views.data.importing.history import show_receipt

_DATE_ORDERS: dict[str, DateOrder | None] = {
    "Work it out": None,
    "Day first": "day-first",
    "Month first": "month-first",
}
_DRAFT = "import-draft"


@dataclass
class _Draft:
    """The import that is being prepared in this browser tab."""

    number: int = 0
    """It is in every widget's key, so that no file or option carries over to the next import."""
    questions: dict[str, list[Question]] = field(default_factory=dict)
    """What the import itself asked, by the sources' identity. A preview stops early in a large folder."""
    unanswered_files: int = 0
    last_receipt: Receipt | None = None
    last_data: tuple[Path, str] | None = None
    """The workspace and the fingerprint that the last import left."""


@dataclass(frozen=True)
class _Choice:
    sources: list[Source]
    identity: str
    """Changes when the sources do."""


@dataclass(frozen=True)
class _Options:
    dates: DateOrder | None
    encoding: str | None
    platform: str


def show() -> None:
    study = workspaces.for_imports()
    draft: _Draft = st.session_state.setdefault(_DRAFT, _Draft())
    left, right = st.columns([11, 9], gap="large")
    with right:
        guide.show()
    with left:
        where = f"Files go into {study.name}, at {study.folder}. Rows that it has already are not added again."
        widgets.heading("Import", where)
        choice = _choose_sources(draft.number)
        with st.container(horizontal=True):
            clicked = st.button("Import", type="primary")
            options = _choose_options(draft.number)
        outcome = st.container()

    if not choice.sources:
        if clicked:
            outcome.warning("Choose files or give a path first.")
        elif receipt := _last_receipt(study, draft):
            _announce(receipt)
        return

    def preview(answers: dict[str, Answer]) -> list[Preview]:
        key = repr((choice.identity, options.encoding, answers, study.folder, study.last_written()))
        return _cached(key, lambda: study.preview(*choice.sources, encoding=options.encoding, answers=answers))

    asked = [asking(question) for question in draft.questions.get(choice.identity, [])]
    answers = previews.show([*preview({}), *asked], preview)
    if clicked:
        with outcome:
            _load(study, draft, choice, options, answers)
    elif draft.unanswered_files:
        files = counted(draft.unanswered_files, "file")
        outcome.warning(f"Nothing was imported yet. Answer below for {files}, and import again.")
        draft.unanswered_files = 0


def _choose_sources(number: int) -> _Choice:
    label = "Spreadsheets, JSON, Parquet or archives; plain, gzipped or zipped"
    uploads = st.file_uploader(label, accept_multiple_files=True, key=f"upload-{number}")
    sources = _named_apart(uploads)
    identity: list[object] = [upload.file_id for upload in uploads]
    if not on_this_machine():
        st.caption("This server is open to the network, so it takes no paths. On it, `knownfor import` still does.")
        return _Choice(sources, repr(identity))
    path = st.text_input("Or the path of a file or folder, of any size", key=f"path-{number}").strip().strip("\"'")
    if path:
        sources.append(path)
        identity.append(path)
        with suppress(OSError, ValueError):
            identity.append(Path(path).stat().st_mtime_ns)
    return _Choice(sources, repr(identity))


def _named_apart(uploads: Sequence[UploadedFile]) -> list[Source]:
    """Answers go by a file's name, so a second upload of the same name is put in a folder of its own."""
    seen: Counter[str] = Counter()
    sources: list[Source] = []
    for upload in uploads:
        seen[upload.name] += 1
        folder = f"upload {seen[upload.name]}/" if seen[upload.name] > 1 else ""
        sources.append(Upload(folder + upload.name, upload.getvalue()))
    return sources


def _choose_options(number: int) -> _Options:
    with st.popover("Options", icon=":material/tune:"):
        dates = st.radio("Dates such as 03/04/2020", list(_DATE_ORDERS), horizontal=True, key=f"dates-{number}")
        hint = "Detected; or give one, such as cp1250"
        encoding = st.text_input("Encoding", placeholder=hint, key=f"encoding-{number}")
        hint = "If not X: such as reddit"
        platform = st.text_input("Platform of a spreadsheet", placeholder=hint, key=f"platform-{number}")
    return _Options(_DATE_ORDERS[dates], encoding.strip() or None, platform.strip())


@st.cache_resource(max_entries=8, ttl=60, show_spinner="Looking at the files")
def _cached(key: str, _compute: Callable[[], list[Preview]]) -> list[Preview]:
    return _compute()


def _load(study: Study, draft: _Draft, choice: _Choice, options: _Options, answers: dict[str, Answer]) -> None:
    bar = st.empty()

    def progress(done: float, step: str) -> None:
        bar.progress(done, literal(step))

    draft.last_receipt = None
    with widgets.explaining_errors():
        try:
            receipt = Workspace(study.folder, progress).import_data(
                *choice.sources,
                dates=options.dates,
                encoding=options.encoding,
                answers=answers,
                platform=options.platform,
            )
        except UnansweredError as error:
            draft.questions = {choice.identity: [*draft.questions.get(choice.identity, []), *error.questions]}
            draft.unanswered_files = len(error.questions)
            st.rerun()
        except DateOrderError as error:
            st.warning(literal(f"{error.doubt} Choose the order under Options."))
        else:
            data = (study.folder, study.fingerprint())
            st.session_state[_DRAFT] = _Draft(draft.number + 1, last_receipt=receipt, last_data=data)
            workspaces.switch_to(study.name)
            st.rerun()
    bar.empty()
    st.caption("Nothing was imported, and your workspace is as it was.")


def _last_receipt(study: Study, draft: _Draft) -> Receipt | None:
    """Once the data has changed it is read afresh, since an undo takes it away and an erasure rewrites it."""
    if not draft.last_receipt or not draft.last_data or draft.last_data[0] != study.folder:
        return None
    if draft.last_data[1] == study.fingerprint():
        return draft.last_receipt
    wanted = (draft.last_receipt.number, draft.last_receipt.loaded)
    stored = (past.receipt for past in study.imports())
    return next((receipt for receipt in stored if (receipt.number, receipt.loaded) == wanted), None)


def _announce(receipt: Receipt) -> None:
    skipped = sum(file.skipped for file in receipt.files)
    message = f"Loaded {counted(receipt.loaded, 'new row')}; skipped {skipped:,}."
    if skipped:
        st.warning(message)
    else:
        st.success(message)
    show_receipt(receipt)
