"""Stances to check a result against: those that were imported, and the analyst's own labels."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from knownfor.core.errors import InputError, suggest, with_command
from knownfor.data.labels import SeedNames
from knownfor.workspace.imports import aliases
from knownfor.workspace.labels import read_labels
from knownfor.workspace.storage import database

# `stance_labels` holds the labels that version 1 saved under a name of the analyst's own, without their seeds.
_NAMED = f"""
    SELECT account_id, coalesce(topic, '') AS topic, stance, labelled FROM (
        SELECT account, topic, stance, true AS labelled, labelled_at FROM {aliases.resolved("stance_labels")}
        UNION ALL SELECT account, topic, stance, false, NULL FROM stances)
    JOIN account_ids USING (account)
    QUALIFY row_number() OVER (PARTITION BY account, coalesce(topic, '') ORDER BY labelled_at DESC NULLS LAST) = 1
    ORDER BY topic, account_id"""


@dataclass(frozen=True)
class KnownStances:
    name: str
    """The topic of imported stances, which may be empty, or the seeds of a dispute's labels."""
    table: pd.DataFrame
    """`account_id`, `stance`, and whether the analyst `labelled` it. The stance is NaN for "cannot tell"."""
    seeds: SeedNames | None = None
    """For a dispute's labels: the seeds whose pro side is 1."""

    def facing(self, seeds: SeedNames) -> pd.Series:
        """The stances by account id, with 1 for the pro side of these seeds wherever it is known which that is."""
        is_swapped = self.seeds is not None and seeds.orientation(self.seeds) < 0
        stance = self.table.set_index("account_id").stance.astype(float)
        return 0.0 - stance if is_swapped else stance


def load_known_stances(folder: Path) -> list[KnownStances]:
    with database.reading(folder) as db:
        named = db.sql(_NAMED).to_arrow_table().to_pandas()
        log = read_labels(db, with_frames=False)
    known = [KnownStances(str(topic), rows.drop(columns="topic")) for topic, rows in named.groupby("topic")]
    listed: set[int] = set()
    for seeds in log.disputes():
        own = log.of_dispute(seeds)
        if len(own.labels) and own.version not in listed:  # Else these are the same labels, under other seeds.
            listed.add(own.version)
            known.append(KnownStances(str(seeds), own.labels[["account_id", "stance"]].assign(labelled=True), seeds))
    return known


def stance_table(known: list[KnownStances]) -> pd.DataFrame:
    columns = {"account_id": "str", "topic": "str", "stance": "Int8", "labelled": "bool"}
    tables = [own.table.assign(topic=own.name)[list(columns)] for own in known]
    return pd.concat(tables or [pd.DataFrame(columns=list(columns))], ignore_index=True).astype(columns)


def choose_stances(known: list[KnownStances], name: str | None, seeds: SeedNames) -> KnownStances:
    """Without a name: the only imported set or, if there is none, this dispute's labels. It may have no rows."""
    if name is not None:
        for own in known:
            if own.name == name:
                return own
        error = InputError(f"No stances are known on {name}.{suggest(name, [own.name for own in known])}")
        raise with_command(error, "`knownfor export stances` lists them.")
    named = [own for own in known if own.seeds is None]
    if len(named) > 1:
        names = ", ".join(own.name or '""' for own in known)
        raise InputError(f"Stances are known on several topics. Choose one (--stances TOPIC) of: {names}.")
    of_dispute = [own for own in known if own.seeds and seeds.orientation(own.seeds)]
    nothing = KnownStances("", pd.DataFrame(columns=["account_id", "stance", "labelled"]))
    return [*named, *of_dispute, nothing][0]
