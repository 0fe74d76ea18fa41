"""The stored schema, and the steps that bring an older file up to it.

Imported rows are only ever appended, each with the import that brought it. A row that an earlier import already
brought is kept again with `repeated` set, so that taking one import away leaves what the others said. The views show
the current state. What the analyst corrects or labels lives in tables of its own, which no import touches.
"""

from duckdb import DuckDBPyConnection

from knownfor.errors import WorkspaceError

_VERSION_1 = """
CREATE TABLE meta (name VARCHAR NOT NULL, value VARCHAR NOT NULL);
INSERT INTO meta VALUES ('schema_version', '0');

CREATE TABLE imports (import_id INTEGER NOT NULL, imported_at TIMESTAMP NOT NULL, digest VARCHAR NOT NULL,
    receipt VARCHAR NOT NULL);

-- Identities. `account` and `list` are internal numbers; the ids that users know are text.
CREATE TABLE account_ids (account INTEGER NOT NULL, account_id VARCHAR NOT NULL, import_id INTEGER NOT NULL,
    platform VARCHAR);
CREATE TABLE account_aliases (account INTEGER NOT NULL, alias VARCHAR NOT NULL, import_id INTEGER NOT NULL,
    platform VARCHAR);
-- A list without an id is identified by its curator and `known_as`, its name.
CREATE TABLE list_ids (list INTEGER NOT NULL, curator INTEGER, list_id VARCHAR, known_as VARCHAR,
    import_id INTEGER NOT NULL, platform VARCHAR);

-- What imports said. `position` orders the rows of one import where the later one wins.
CREATE TABLE account_rows (account INTEGER NOT NULL, handle VARCHAR, name VARCHAR, description VARCHAR,
    latitude DOUBLE, longitude DOUBLE, location VARCHAR,
    position BIGINT NOT NULL, import_id INTEGER NOT NULL, repeated BOOLEAN NOT NULL);
CREATE TABLE list_rows (list INTEGER NOT NULL, name VARCHAR, description VARCHAR, purpose VARCHAR,
    declared_size INTEGER,
    position BIGINT NOT NULL, import_id INTEGER NOT NULL, repeated BOOLEAN NOT NULL);
CREATE TABLE listing_rows (list INTEGER NOT NULL, member INTEGER NOT NULL, topic VARCHAR,
    import_id INTEGER NOT NULL, repeated BOOLEAN NOT NULL);
CREATE TABLE follow_rows (follower INTEGER NOT NULL, followee INTEGER NOT NULL,
    import_id INTEGER NOT NULL, repeated BOOLEAN NOT NULL);
-- `embedded` marks an original that was only seen inside another post. Times are UTC.
CREATE TABLE post_rows (post_id VARCHAR, author INTEGER NOT NULL, text VARCHAR NOT NULL, created_at TIMESTAMP,
    repost_of_author INTEGER, repost_of_post_id VARCHAR, latitude DOUBLE, longitude DOUBLE, place VARCHAR,
    embedded BOOLEAN NOT NULL DEFAULT false, import_id INTEGER NOT NULL, repeated BOOLEAN NOT NULL);
CREATE TABLE stance_rows (account INTEGER NOT NULL, topic VARCHAR, stance TINYINT NOT NULL,
    position BIGINT NOT NULL, import_id INTEGER NOT NULL, repeated BOOLEAN NOT NULL);

-- Places worked out from other evidence. source: posts or profile; precision: point, town, state or country.
CREATE TABLE inferred_places (account INTEGER NOT NULL, latitude DOUBLE, longitude DOUBLE, name VARCHAR,
    source VARCHAR NOT NULL, precision VARCHAR NOT NULL);

-- The analyst's own decisions. A correction without coordinates unplaces; one without a replacement hides.
CREATE TABLE place_corrections (location VARCHAR, account INTEGER, latitude DOUBLE, longitude DOUBLE, name VARCHAR,
    precision VARCHAR, corrected_at TIMESTAMP NOT NULL);
CREATE TABLE topic_corrections (topic VARCHAR NOT NULL, replacement VARCHAR, corrected_at TIMESTAMP NOT NULL);
CREATE TABLE stance_labels (account INTEGER NOT NULL, topic VARCHAR, stance TINYINT, labelled_at TIMESTAMP NOT NULL);
CREATE TABLE preferences (name VARCHAR NOT NULL, value VARCHAR NOT NULL);

CREATE VIEW accounts AS
    SELECT account, account_id, platform, handle, name, description, location,
           point.latitude AS latitude, point.longitude AS longitude
    FROM account_ids LEFT JOIN (
        SELECT account, arg_max(handle, turn) AS handle, arg_max(name, turn) AS name,
               arg_max(description, turn) AS description, arg_max(location, turn) AS location,
               arg_max({latitude: latitude, longitude: longitude}, turn) FILTER (latitude IS NOT NULL) AS point
        FROM (SELECT *, (import_id::HUGEINT << 64) + position AS turn FROM account_rows WHERE NOT repeated)
        GROUP BY account) USING (account);
CREATE VIEW lists AS
    SELECT list, list_id, platform, curator, name, description, purpose, declared_size
    FROM list_ids LEFT JOIN (
        SELECT list, arg_max(name, turn) AS name, arg_max(description, turn) AS description,
               arg_max(purpose, turn) AS purpose, arg_max(declared_size, turn) AS declared_size
        FROM (SELECT *, (import_id::HUGEINT << 64) + position AS turn FROM list_rows WHERE NOT repeated)
        GROUP BY list) USING (list);
CREATE VIEW listings AS SELECT list, member, topic FROM listing_rows WHERE NOT repeated;
CREATE VIEW follows AS SELECT follower, followee FROM follow_rows WHERE NOT repeated;
CREATE VIEW posts AS
    SELECT * EXCLUDE (embedded, import_id, repeated) FROM post_rows WHERE NOT repeated AND NOT embedded;
CREATE VIEW stances AS
    SELECT account, topic, arg_max(stance, (import_id::HUGEINT << 64) + position) AS stance
    FROM stance_rows WHERE NOT repeated GROUP BY account, topic;
"""

MIGRATIONS: list[str] = [_VERSION_1]
"""Entry n takes a file from version n to n + 1. A released entry is never edited."""


def stored_version(db: DuckDBPyConnection) -> int:
    """The open file's schema version. One from a newer Knownfor is refused before anything is written to it."""
    [(text,)] = db.execute("SELECT value FROM meta WHERE name = 'schema_version'").fetchall()
    if int(text) > len(MIGRATIONS):
        raise WorkspaceError(
            f"This workspace has format version {text}, and this Knownfor reads up to {len(MIGRATIONS)}. "
            "Upgrade Knownfor to open it."
        )
    return int(text)


def migrate(db: DuckDBPyConnection, version: int) -> None:
    """Apply every step after `version`, all or none."""
    db.begin()
    for step in MIGRATIONS[version:]:
        db.execute(step)
    db.execute("UPDATE meta SET value = ? WHERE name = 'schema_version'", [str(len(MIGRATIONS))])
    db.commit()
