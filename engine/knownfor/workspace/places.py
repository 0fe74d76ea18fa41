"""Where each account is, from the best evidence that it has. Worked out when the data is read, never stored."""

from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from knownfor.core.data_version import ACCOUNTS
from knownfor.workspace import place_evidence
from knownfor.workspace.corrections import PLACE_CORRECTIONS
from knownfor.workspace.storage import database
from knownfor.workspace.storage.derived import derive
from knownfor.workspace.storage.digests import Imports

if TYPE_CHECKING:
    import pandas as pd


def _struct(source: str, placed_by: str, name: str, precision: str) -> str:
    return f"""{{latitude: {source}.latitude, longitude: {source}.longitude, place: {name},
                 precision: {precision}, placed_by: '{placed_by}'}}"""


def _place_struct(source: str, placed_by: str) -> str:
    return _struct(source, placed_by, f"{source}.name", f"{source}.precision")


def _point_struct(source: str, placed_by: str) -> str:
    return _struct(source, placed_by, "NULL::VARCHAR", "'point'")


_OWN_TOWN_DEGREES = 0.2
"""Coordinates within about 14 miles of the town that a profile names are called by that town's name."""

# `described` holds only accounts whose location text names no town, so it ranks last though it is asked first.
# A corrected text stands where the text did: "Earth is nowhere" must not take away anyone's coordinates.
_PLACED = f"""
    CREATE OR REPLACE TEMP VIEW placed_accounts AS
    WITH evidence AS (
        SELECT a.* EXCLUDE (latitude, longitude),
            CASE WHEN own.account IS NOT NULL THEN {_place_struct("own", "correction")} END AS corrected,
            CASE WHEN a.latitude IS NOT NULL AND given_centre.latitude IS NULL THEN {_point_struct("a", "coordinates")}
                 WHEN home.latitude IS NOT NULL AND home_centre.latitude IS NULL THEN {_point_struct("home", "posts")}
            END AS measured,
            CASE WHEN fix.location IS NOT NULL THEN {_place_struct("fix", "corrected profile")}
                 WHEN told.subject IS NOT NULL THEN {_place_struct("told", "description")}
                 WHEN read.subject IS NOT NULL THEN {_place_struct("read", "profile")}
            END AS stated
        FROM profiles a
        LEFT JOIN {PLACE_CORRECTIONS} own ON own.account = a.account
        LEFT JOIN homes home ON home.account_id = a.account_id
        LEFT JOIN area_centres given_centre
            ON given_centre.latitude = a.latitude AND given_centre.longitude = a.longitude
        LEFT JOIN area_centres home_centre
            ON home_centre.latitude = home.latitude AND home_centre.longitude = home.longitude
        LEFT JOIN place_corrections fix ON fix.location = lower(trim(a.location))
        LEFT JOIN readings read ON read.subject = a.location
        LEFT JOIN described told ON told.subject = a.account_id),
    best AS (
        SELECT * EXCLUDE (corrected, measured, stated), coalesce(corrected, measured, stated) AS found,
               coalesce(corrected, stated) AS named
        FROM evidence)
    SELECT * EXCLUDE (found, named), unnest(found), CASE
        WHEN named.precision = 'town' AND sqrt(
            pow(found.latitude - named.latitude, 2)
            + pow((found.longitude - named.longitude) * cos(radians(found.latitude)), 2)) <= {_OWN_TOWN_DEGREES}
        THEN named.place END AS town
    FROM best"""

_TEXTS = """
    WITH texts AS (
        SELECT lower(trim(location)) AS folded, location, count(*) AS accounts,
               count(*) FILTER (coalesce(placed_by, 'profile') IN ('profile', 'corrected profile', 'description'))
                   AS relying
        FROM placed_accounts WHERE trim(location) != '' GROUP BY ALL),
    by_text AS (
        SELECT folded, first(location ORDER BY accounts DESC, location) AS location,
               sum(accounts)::BIGINT AS accounts, sum(relying)::BIGINT AS relying FROM texts GROUP BY folded)
    SELECT by_text.location, accounts, relying, unnest(CASE WHEN fix.location IS NOT NULL
               THEN {place: fix.name, precision: fix.precision, latitude: fix.latitude, longitude: fix.longitude}
               ELSE {place: r.name, precision: r.precision, latitude: r.latitude, longitude: r.longitude} END),
           fix.location IS NOT NULL AS corrected
    FROM by_text LEFT JOIN readings r ON r.subject = by_text.location
    LEFT JOIN place_corrections fix ON fix.location = folded
    ORDER BY relying DESC, accounts DESC, by_text.location"""


def place_accounts(db: DuckDBPyConnection, columns: str = "") -> None:
    """Makes the temporary view `placed_accounts`: each account's number, id, location and any other `columns`,
    with latitude, longitude, place, precision, placed_by and town. Coordinates are null unless it is a town or a point.
    """
    db.execute(f"""CREATE OR REPLACE TEMP TABLE profiles AS
                   SELECT account, account_id, location, latitude, longitude, {columns} FROM accounts""")
    imports = Imports.read(db)
    of_accounts = imports.table_digests(db, [ACCOUNTS])[ACCOUNTS] or "none"
    derive(db, "homes", place_evidence.homes, imports.digest)
    derive(db, "readings", lambda: place_evidence.readings(db), of_accounts)
    derive(db, "described", lambda: place_evidence.described(db), of_accounts)
    derive(db, "area_centres", lambda: place_evidence.area_centres(db), of_accounts)
    db.execute(_PLACED)


def load_location_texts(folder: Path) -> "pd.DataFrame":
    """Each profile text with its match. `relying` counts those of its accounts that have no better evidence."""
    with database.reading(folder) as db:
        place_accounts(db)
        return db.sql(_TEXTS).to_arrow_table().to_pandas()


def count_sources(folder: Path) -> dict[str, int]:
    """How many accounts each kind of evidence put on the map, and how many of the unplaced name too wide an area."""
    conditions = {
        "coordinates": "placed_by = 'coordinates'",
        "posts": "placed_by = 'posts'",
        "profile": "placed_by = 'profile' AND latitude IS NOT NULL",
        "description": "placed_by = 'description' AND latitude IS NOT NULL",
        "correction": "placed_by LIKE 'correct%' AND latitude IS NOT NULL",
        "unplaced": "latitude IS NULL",
        "too wide": "latitude IS NULL AND precision IS NOT NULL",
    }
    with database.reading(folder) as db:
        place_accounts(db)
        counts = ", ".join(f"count(*) FILTER ({condition})" for condition in conditions.values())
        [row] = db.execute(f"SELECT {counts} FROM placed_accounts").fetchall()
    return dict(zip(conditions, row, strict=True))
