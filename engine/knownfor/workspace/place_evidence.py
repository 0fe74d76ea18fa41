"""Queries for each kind of evidence of where an account is. `places.py` ranks them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from knownfor.core.gc_pause import gc_paused
from knownfor.geo import cues

if TYPE_CHECKING:
    from knownfor.geo.geocoder import Place

HOME_CELLS = (1.0, 0.1, 0.01)
"""In degrees: the grids on which a home is narrowed down."""

_NO_PLACES = "SELECT '' AS subject, '' AS name, '' AS precision, 0::DOUBLE AS latitude, 0::DOUBLE AS longitude LIMIT 0"

_POINTS_OF_WIDE_TEXTS = """
    WITH points AS (
        SELECT location, coalesce(a.latitude, home.latitude) AS latitude,
               coalesce(a.longitude, home.longitude) AS longitude, count(*) AS accounts
        FROM profiles a LEFT JOIN homes home USING (account_id) GROUP BY ALL),
    shared AS (
        SELECT *, (sum(accounts) OVER (PARTITION BY latitude, longitude))::BIGINT AS all_accounts
        FROM points WHERE latitude IS NOT NULL)
    FROM shared SEMI JOIN readings ON subject = location AND readings.latitude IS NULL"""

_DESCRIPTIONS = """
    SELECT a.account_id, a.description, a.location
    FROM accounts a LEFT JOIN readings read ON read.subject = a.location
    WHERE read.latitude IS NULL AND regexp_matches(description, ?)"""


def homes() -> str:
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


# The functions below import what they need when there is something to read: it is slow, and most commands find their
# results saved.


def readings(db: DuckDBPyConnection) -> str:
    """The place that each location text names."""
    texts = [text for (text,) in db.execute("SELECT DISTINCT location FROM profiles WHERE location != ''").fetchall()]
    if not texts:
        return _NO_PLACES
    from knownfor.geo.geocoder import geocode_all

    return _as_query(db, "read_texts", dict(zip(texts, geocode_all(texts), strict=True)))


def described(db: DuckDBPyConnection) -> str:
    """By account id, the place that the description states, where the location text names no town."""
    rows = db.execute(_DESCRIPTIONS, [cues.ANY]).fetchall()
    if not rows:
        return _NO_PLACES
    from knownfor.geo.descriptions import described_place

    with gc_paused():
        places = {account_id: described_place(description, location) for account_id, description, location in rows}
    return _as_query(db, "read_descriptions", places)


def area_centres(db: DuckDBPyConnection) -> str:
    """The points in the files that stand for a whole country or region."""
    points = db.sql(_POINTS_OF_WIDE_TEXTS).to_arrow_table()
    if not len(points):
        return "SELECT 0::DOUBLE AS latitude, 0::DOUBLE AS longitude LIMIT 0"
    from knownfor.geo.centres import centres_of_areas

    db.register("found_centres", centres_of_areas(points.to_pandas()))
    return "FROM found_centres"


def _as_query(db: DuckDBPyConnection, view: str, places: "Mapping[str, Place | None]") -> str:
    import pyarrow as pa

    found = {subject: place for subject, place in places.items() if place}
    columns = {
        "subject": pa.array(list(found), pa.string()),
        "name": pa.array([place.name for place in found.values()], pa.string()),
        "precision": pa.array([place.precision for place in found.values()], pa.string()),
        "latitude": pa.array([place.latitude for place in found.values()], pa.float64()),
        "longitude": pa.array([place.longitude for place in found.values()], pa.float64()),
    }
    db.register(view, pa.table(columns))
    return f"FROM {view}"
