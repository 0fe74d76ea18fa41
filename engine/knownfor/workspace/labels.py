"""Storing the analyst's labels, and the draws of the authors to label."""

from pathlib import Path

import pandas as pd
from duckdb import DuckDBPyConnection

from knownfor.data.labels import SEED_SEPARATOR, Action, LabelLog, SeedNames
from knownfor.workspace.imports import aliases
from knownfor.workspace.storage import database

_EVENTS = f"""
    SELECT event, action, account_id, pro_seeds AS pro, anti_seeds AS "anti", stance, chance, frame, happened_at
    FROM {aliases.resolved("label_events")} JOIN account_ids USING (account) ORDER BY event"""
_FRAME = (
    f"SELECT account_id FROM {aliases.resolved('sampling_frames')} JOIN account_ids USING (account) WHERE frame = ?"
)
_APPEND = """
    INSERT INTO label_events BY NAME
    SELECT (SELECT coalesce(max(event), 0) FROM label_events) + row_number() OVER (ORDER BY given_order) AS event,
           $action AS action, $pro_seeds AS pro_seeds, $anti_seeds AS anti_seeds, now()::TIMESTAMP AS happened_at,
           account, given.* EXCLUDE (account_id, given_order)
    FROM given JOIN account_ids USING (account_id)"""
_SAME_FRAME = """
    SELECT frame FROM sampling_frames LEFT JOIN population USING (account) GROUP BY frame
    HAVING count(*) = count(population.account) AND count(*) = (SELECT count(*) FROM population)"""


def read_labels(db: DuckDBPyConnection, with_frames: bool = True) -> LabelLog:
    events = db.sql(_EVENTS).to_arrow_table().to_pandas()
    numbers = events.frame.dropna().astype(int).unique().tolist() if with_frames else []
    frames = {number: _read_frame(db, number) for number in numbers}
    return LabelLog(events, frames)


def _read_frame(db: DuckDBPyConnection, number: int) -> pd.Index:
    return pd.Index(db.sql(_FRAME, params=[number]).to_arrow_table().to_pandas().account_id, dtype="str")


def load_labels(folder: Path, with_frames: bool = True) -> LabelLog:
    with database.reading(folder) as db:
        return read_labels(db, with_frames)


def save_labels(folder: Path, seeds: SeedNames, labels: pd.DataFrame, draws: pd.DataFrame | None = None) -> None:
    """`labels` has `account_id` and `stance`. `draws` has the `chance` and `frame` of those that were drawn before."""
    with database.changing(folder) as db:
        if draws is not None:
            _append(db, seeds, "draw", draws[["account_id", "chance", "frame"]])
        _append(db, seeds, "label", labels[["account_id", "stance"]].astype({"stance": "Int8"}))


def remove_labels(folder: Path, seeds: SeedNames, account_ids: list[str]) -> None:
    with database.changing(folder) as db:
        _append(db, seeds, "remove", pd.DataFrame({"account_id": pd.array(account_ids, "str")}))


def save_draws(folder: Path, seeds: SeedNames, draws: pd.DataFrame, population: pd.Index) -> None:
    """`draws` has `account_id` and `chance`, and `population` the ids of all the authors that they were drawn from."""
    with database.changing(folder) as db:
        _append(db, seeds, "draw", draws.assign(frame=_frame_number(db, population)))


def _append(db: DuckDBPyConnection, seeds: SeedNames, action: Action, rows: pd.DataFrame) -> None:
    db.register("given", rows.assign(given_order=range(len(rows))))
    sides = {"pro_seeds": SEED_SEPARATOR.join(seeds.pro), "anti_seeds": SEED_SEPARATOR.join(seeds.anti)}
    db.execute(_APPEND, {"action": action, **sides})


def _frame_number(db: DuckDBPyConnection, population: pd.Index) -> int:
    """Stores the population, unless an earlier draw was made from the same one."""
    db.register("population_ids", population.to_frame(index=False, name="account_id"))
    db.execute("CREATE TEMP TABLE population AS SELECT account FROM population_ids JOIN account_ids USING (account_id)")
    if same := db.execute(_SAME_FRAME).fetchall():
        return int(same[0][0])
    [(number,)] = db.execute("SELECT coalesce(max(frame), 0) + 1 FROM sampling_frames").fetchall()
    db.execute("INSERT INTO sampling_frames SELECT ?, account FROM population", [number])
    return int(number)
