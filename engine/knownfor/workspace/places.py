"""Where each account is, from the best evidence that it has. Worked out when the data is read, never stored."""

from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from knownfor.workspace.corrections import PLACE_CORRECTIONS
from knownfor.workspace.storage import database
from knownfor.workspace.storage.derived import derive

if TYPE_CHECKING:
    import pandas as pd

HOME_CELLS = (1.0, 0.1, 0.01)
"""In degrees: the grids on which a home is narrowed down."""


def _place_struct(source: str, placed_by: str, name: str, precision: str) -> str:
    return f"""{{latitude: {source}.latitude, longitude: {source}.longitude, place: {name},
                 precision: {precision}, placed_by: '{placed_by}'}}"""


# A corrected text stands where the text did: "Earth is nowhere" must not take away anyone's coordinates.
_PLACED = f"""
    CREATE OR REPLACE TEMP VIEW placed_accounts AS
    SELECT * EXCLUDE (found), unnest(found) FROM (
        SELECT a.* EXCLUDE (latitude, longitude), CASE
            WHEN own.account IS NOT NULL THEN {_place_struct("own", "correction", "own.name", "own.precision")}
            WHEN a.latitude IS NOT NULL THEN {_place_struct("a", "coordinates", "NULL", "'point'")}
            WHEN home.latitude IS NOT NULL THEN {_place_struct("home", "posts", "NULL", "'point'")}
            WHEN fix.location IS NOT NULL THEN {_place_struct("fix", "corrected profile", "fix.name", "fix.precision")}
            WHEN read.location IS NOT NULL THEN {_place_struct("read", "profile", "read.name", "read.precision")}
            END AS found
        FROM profiles a
        LEFT JOIN {PLACE_CORRECTIONS} own ON own.account = a.account
        LEFT JOIN homes home ON home.account_id = a.account_id
        LEFT JOIN place_corrections fix ON fix.location = lower(trim(a.location))
        LEFT JOIN readings read ON read.location = a.location)"""

_TEXTS = """
    WITH texts AS (
        SELECT lower(trim(location)) AS folded, location, count(*) AS accounts,
               count(*) FILTER (coalesce(placed_by, 'profile') LIKE '%profile') AS relying
        FROM placed_accounts WHERE trim(location) != '' GROUP BY ALL),
    by_text AS (
        SELECT folded, first(location ORDER BY accounts DESC, location) AS location,
               sum(accounts)::BIGINT AS accounts, sum(relying)::BIGINT AS relying FROM texts GROUP BY folded)
    SELECT by_text.location, accounts, relying, unnest(CASE WHEN fix.location IS NOT NULL
               THEN {place: fix.name, precision: fix.precision, latitude: fix.latitude, longitude: fix.longitude}
               ELSE {place: r.name, precision: r.precision, latitude: r.latitude, longitude: r.longitude} END),
           fix.location IS NOT NULL AS corrected
    FROM by_text LEFT JOIN readings r USING (location) LEFT JOIN place_corrections fix ON fix.location = folded
    ORDER BY relying DESC, accounts DESC, by_text.location"""


def place_accounts(db: DuckDBPyConnection, columns: str = "", every_text: bool = False) -> None:
    """Makes the temporary view `placed_accounts`: each account's number, id, location and any other `columns`,
    with latitude, longitude, place, precision and placed_by. Coordinates are null unless it is a town or a point.
    """
    db.execute(f"""CREATE OR REPLACE TEMP TABLE profiles AS
                   SELECT account, account_id, location, latitude, longitude, {columns} FROM accounts""")
    derive(db, "homes", _homes_query)
    # Unless every text is wanted, those of accounts that have coordinates need not be read.
    name = "all_readings" if every_text else "needed_readings"
    wanted = "true" if every_text else "latitude IS NULL"
    derive(db, name, lambda: _geocode_texts(db, wanted))
    db.execute(f"CREATE OR REPLACE TEMP VIEW readings AS FROM {name}; {_PLACED}")


def load_location_texts(folder: Path) -> "pd.DataFrame":
    """Each profile text with its match. `relying` counts those of its accounts that have no better evidence."""
    with database.reading(folder) as db:
        place_accounts(db, every_text=True)
        return db.sql(_TEXTS).to_arrow_table().to_pandas()


def count_sources(folder: Path) -> dict[str, int]:
    """How many accounts each kind of evidence put on the map, and how many of the unplaced name too wide an area."""
    conditions = {
        "coordinates": "placed_by = 'coordinates'",
        "posts": "placed_by = 'posts'",
        "profile": "placed_by = 'profile' AND latitude IS NOT NULL",
        "correction": "placed_by LIKE 'correct%' AND latitude IS NOT NULL",
        "unplaced": "latitude IS NULL",
        "too wide": "latitude IS NULL AND precision IS NOT NULL",
    }
    with database.reading(folder) as db:
        place_accounts(db)
        counts = ", ".join(f"count(*) FILTER ({condition})" for condition in conditions.values())
        [row] = db.execute(f"SELECT {counts} FROM placed_accounts").fetchall()
    return dict(zip(conditions, row, strict=True))


def _homes_query() -> str:
    """Dissertation 6.4: keep the cell with most of an author's geotagged posts, divide it, and repeat.

    The cell's neighbours are kept too, as a home may lie on its edge. Of equal cells, the one posted from last wins.
    """
    steps = [
        """points_0 AS (SELECT author, latitude, longitude, created_at FROM posts
                        WHERE latitude IS NOT NULL AND longitude IS NOT NULL AND repost_of_author IS NULL)"""
    ]
    for step, degrees in enumerate(HOME_CELLS, start=1):
        reach = 1 if step < len(HOME_CELLS) else 0  # In cells. The last step keeps no neighbours.
        steps.append(f"""
            cells_{step} AS (SELECT *, floor(latitude / {degrees}) AS y, floor(longitude / {degrees}) AS x
                             FROM points_{step - 1}),
            points_{step} AS (
                SELECT author, latitude, longitude, created_at FROM cells_{step} JOIN (
                    SELECT author, max({{posts: posts, latest: latest, y: y, x: x}}) AS top FROM (
                        SELECT author, y, x, count(*) AS posts, coalesce(max(created_at), '-infinity') AS latest
                        FROM cells_{step} GROUP BY ALL)
                    GROUP BY author) USING (author)
                WHERE abs(y - top.y) <= {reach} AND abs(x - top.x) <= {reach})""")
    return f"""WITH {", ".join(steps)}
               SELECT account_id, median(latitude) AS latitude, median(longitude) AS longitude
               FROM points_{len(HOME_CELLS)} JOIN account_ids ON account = author GROUP BY account_id"""


def _geocode_texts(db: DuckDBPyConnection, wanted: str) -> str:
    """A query for the places that the wanted accounts' texts name."""
    rows = db.execute(f"SELECT DISTINCT location FROM profiles WHERE location IS NOT NULL AND {wanted}").fetchall()
    if not rows:
        return """SELECT '' AS location, '' AS name, '' AS precision, 0::DOUBLE AS latitude, 0::DOUBLE AS longitude
                  LIMIT 0"""
    # These are slow to import, and most commands find the places saved.
    import pyarrow as pa

    from knownfor.geo.geocoder import geocode_all

    texts = [text for (text,) in rows]
    places = {text: place for text, place in zip(texts, geocode_all(texts), strict=True) if place}
    columns = {
        "location": pa.array(list(places), pa.string()),
        "name": pa.array([place.name for place in places.values()], pa.string()),
        "precision": pa.array([place.precision for place in places.values()], pa.string()),
        "latitude": pa.array([place.latitude for place in places.values()], pa.float64()),
        "longitude": pa.array([place.longitude for place in places.values()], pa.float64()),
    }
    db.register("geocoded", pa.table(columns))
    return "FROM geocoded"
