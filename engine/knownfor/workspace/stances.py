"""Known stances: those that were imported, and the analyst's own labels, which outrank them."""

from pathlib import Path

import pandas as pd

from knownfor.core.errors import InputError, suggest
from knownfor.workspace.imports import aliases
from knownfor.workspace.storage import database

_KNOWN = f"""
    SELECT account_id, coalesce(topic, '') AS topic, stance, labelled FROM (
        SELECT account, topic, stance, true AS labelled, labelled_at FROM {aliases.resolved("stance_labels")}
        UNION ALL SELECT account, topic, stance, false, NULL FROM stances)
    JOIN account_ids USING (account)
    QUALIFY row_number() OVER (PARTITION BY account, coalesce(topic, '') ORDER BY labelled_at DESC NULLS LAST) = 1
    ORDER BY topic, account_id"""


def load_stances(folder: Path) -> pd.DataFrame:
    """`stance` is missing where the analyst looked and could not tell. `topic` is empty where none was given."""
    with database.reading(folder) as db:
        return db.sql(_KNOWN).to_arrow_table().to_pandas()


def stances_on(known: pd.DataFrame, topic: str | None) -> pd.Series:
    """By account id, and named after the topic. The topic may be left out if there is only one."""
    topics = list(known.topic.unique())
    if topic is None and len(topics) > 1:
        named = ", ".join(name or '""' for name in topics)
        raise InputError(f"Stances are known on several topics. Choose one (--stances TOPIC) of: {named}.")
    if topic is not None and topic not in topics:
        raise InputError(
            f"No stances are known on {topic}.{suggest(topic, topics) or ' `knownfor export stances` lists them.'}"
        )
    topic = next(iter(topics), "") if topic is None else topic
    return known[known.topic == topic].set_index("account_id").stance.rename(topic)


def save_label(folder: Path, account_id: str, topic: str, stance: int | None) -> None:
    """Replaces any earlier label of this account on this topic."""
    if stance not in (-1, 0, 1, None):
        raise InputError(f"A stance cannot be {stance}. Give 1, -1, 0 for neutral, or None for unclear.")
    with database.changing(folder) as db:
        found = db.execute("SELECT account FROM account_ids WHERE account_id = ?", [account_id]).fetchall()
        if not found:
            raise InputError(f"No account has the id {account_id}. `knownfor export accounts` lists the known ones.")
        db.execute(f"DELETE FROM stance_labels WHERE {aliases.ANY_OF_ITS_NAMES} AND topic = $2", [found[0][0], topic])
        db.execute("INSERT INTO stance_labels VALUES (?, ?, ?, now()::TIMESTAMP)", [found[0][0], topic, stance])
