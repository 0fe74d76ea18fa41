"""Erasing an account from a saved run. It reads the files themselves, so it also reaches a run that nothing lists."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from knownfor.core.files import replacing, write_text
from knownfor.core.packed_table import write_parquet
from knownfor.workspace.erasing.mentions import ERASED
from knownfor.workspace.erasing.subject import Subject
from knownfor.workspace.runs import check_format

Reasons = Callable[[pd.DataFrame], pd.Series]
NOTE = "An account was erased from this run after it was fitted, so ranks may have gaps."
_EDITED = "-edited"
_LABELS = ("similar_to", "writes_like")
_FREE_TEXT = ("tag", "topic", "hashtag", "group")
_BY_POSITION = "post_leans.parquet"


def folders(workspace: Path) -> list[Path]:
    """A newer Knownfor's run is refused, as this one cannot know where it names accounts."""
    runs = sorted(path for path in workspace.glob("runs/[!.]*") if path.is_dir())
    for run in runs:
        check_format(run)
    return runs


def scrub(run: Path, subject: Subject, reasons: Reasons, write: bool) -> bool:
    """Whether the run holds the account."""
    tables = {path: table for path in run.glob("*.parquet") if (table := _without(path, subject, reasons)) is not None}
    record_path = run / "run.json"
    try:
        record = json.loads(record_path.read_bytes())
    except (FileNotFoundError, ValueError):
        record = {}
    cleaned = record | {
        name: _json(record[name], subject) for name in ("request", "notes", "headline") if name in record
    }
    if not tables and cleaned == record:
        return False
    if write:
        if record:
            # First, so that a run with rows missing can never pass for current.
            cleaned["fingerprint"] = record["fingerprint"].removesuffix(_EDITED) + _EDITED
            cleaned["notes"] = list(dict.fromkeys([*cleaned["notes"], NOTE]))
            write_text(record_path, json.dumps(cleaned, indent=2))
        # It has a row for each post and no ids, so the account's rows cannot be told from the others.
        (run / _BY_POSITION).unlink(missing_ok=True)
        for path, table in tables.items():
            with replacing(path) as scratch:
                write_parquet(table, scratch)
    return True


def _without(path: Path, subject: Subject, reasons: Reasons) -> pd.DataFrame | None:
    """None if the table does not hold the account."""

    table = pd.read_parquet(path)
    own = table.filter(regex="_id$").isin(subject.ids).any(axis=1)
    if {"accounts", "latitude", "longitude"} <= set(table) and None not in subject.point:
        # A region of one account is centred on its home.
        own |= (table.accounts == 1) & ((table[["latitude", "longitude"]] - [*subject.point]).abs() < 1e-4).all(axis=1)
    edited = pd.Series(False, table.index)
    for name in table.columns.intersection(_LABELS):
        named = table[name].astype("str").str.lower().isin(subject.labels)
        table[name], edited = table[name].mask(named), edited | named
    for name in table.select_dtypes("str").columns.intersection(_FREE_TEXT):
        changes = {
            text: new for text in table[name].dropna().unique() if (new := subject.mentions.removed(text)) != text
        }
        if changes:
            table[name], edited = table[name].replace(changes), edited | table[name].isin(list(changes))
    if "reason" in table and edited.any():
        table.loc[edited, "reason"] = reasons(table[edited])
    return table[~own] if (own | edited).any() else None


def _json(value: Any, subject: Subject, field: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _json(own, subject, name) for name, own in value.items()}
    if isinstance(value, list):
        return [_json(own, subject, field) for own in value]
    if not isinstance(value, str) or field in ("task", "model", "models", "name", "metric"):
        return value
    is_named = field == "like" and not subject.labels.isdisjoint([value.lower(), f"@{value.lower()}"])
    return ERASED if is_named else subject.mentions.removed(value)
