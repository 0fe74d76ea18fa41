"""The stored schema, and the steps that bring an older file up to it.

Imported rows are stored as they were given, each with the import that brought it. A row that another row already says
is kept with `hidden` set, so that taking one import away leaves what the others said. The views show the current
state. What the analyst corrects or labels lives in tables of its own.
"""

from duckdb import DuckDBPyConnection

TURN = "((import_id::HUGEINT << 64) + (part::BIGINT << 36) + line)"
"""Orders rows where the later one wins."""
# Left to choose, DuckDB spends longer on trying out compressions than on writing these columns.
_STEADY = "NOT NULL USING COMPRESSION rle"
_NUMBER = "INTEGER NOT NULL USING COMPRESSION uncompressed"
_BROUGHT = f"import_id INTEGER {_STEADY}, part INTEGER {_STEADY}, hidden BOOLEAN DEFAULT false {_STEADY}"


def _resolved(table: str, **numbers: str) -> str:
    """A view of a table in which no alias is left. `numbers` says of a column whether it holds accounts or lists."""
    replaced = ", ".join(f"coalesce({name}_alias.same_as, r.{name}) AS {name}" for name in numbers)
    joins = " ".join(
        f"LEFT JOIN {kind}_aliases {name}_alias ON {name}_alias.alias = r.{name}" for name, kind in numbers.items()
    )
    return f"CREATE VIEW resolved_{table} AS SELECT r.rowid AS row_id, r.* REPLACE ({replaced}) FROM {table} r {joins};"


_VERSION_1 = f"""
CREATE TABLE meta (name VARCHAR NOT NULL, value VARCHAR NOT NULL);
INSERT INTO meta VALUES ('schema_version', '0');

CREATE TABLE imports (import_id INTEGER NOT NULL, imported_at TIMESTAMP NOT NULL, digest VARCHAR NOT NULL,
    receipt VARCHAR NOT NULL);

-- Every id that an import named. `account` and `list` are internal numbers; the ids that users know are text.
CREATE TABLE account_keys (account INTEGER NOT NULL, account_id VARCHAR NOT NULL);
-- A list without an id is identified by its curator and `known_as`, its name. A list that a platform identifies by its
-- id alone has a stand-in for a curator, which becomes an alias of the `owner` that any row names.
CREATE TABLE list_keys (list INTEGER NOT NULL, curator INTEGER NOT NULL, list_id VARCHAR, known_as VARCHAR);

-- What imports said. `part` is a table of a file; `record` hashes the name by which a stream may delete a row.
CREATE TABLE account_rows (account INTEGER NOT NULL, handle VARCHAR, name VARCHAR, description VARCHAR,
    latitude DOUBLE, longitude DOUBLE, location VARCHAR, platform VARCHAR, by_handle BOOLEAN NOT NULL,
    line BIGINT NOT NULL, {_BROUGHT});
CREATE TABLE list_rows (list INTEGER NOT NULL, owner INTEGER, name VARCHAR, description VARCHAR, purpose VARCHAR,
    declared_size INTEGER, platform VARCHAR, line BIGINT NOT NULL, {_BROUGHT});
CREATE TABLE listing_rows (list {_NUMBER}, member {_NUMBER}, topic VARCHAR, record UBIGINT, {_BROUGHT});
CREATE TABLE follow_rows (follower {_NUMBER}, followee {_NUMBER}, record UBIGINT, {_BROUGHT});
-- `embedded`: an original that was only seen inside another post. `numbered`: its id may be just a row's number.
-- Times are UTC. Coordinates are the device's; `place` is the name of a place that the author tagged.
CREATE TABLE post_rows (post_id VARCHAR, author INTEGER NOT NULL, text VARCHAR NOT NULL USING COMPRESSION zstd,
    created_at TIMESTAMP, repost_of_author INTEGER, repost_of_post_id VARCHAR, latitude DOUBLE, longitude DOUBLE,
    place VARCHAR, platform VARCHAR, embedded BOOLEAN NOT NULL, numbered BOOLEAN NOT NULL, record UBIGINT,
    line BIGINT NOT NULL, {_BROUGHT});
CREATE TABLE stance_rows (account INTEGER NOT NULL, topic VARCHAR, stance TINYINT NOT NULL,
    line BIGINT NOT NULL, {_BROUGHT});
CREATE TABLE deletion_rows (record UBIGINT NOT NULL, {_BROUGHT});

-- Worked out afresh from the rows after each import and each undo, like their `hidden`.
CREATE TABLE account_aliases (alias INTEGER NOT NULL, same_as INTEGER NOT NULL);
CREATE TABLE list_aliases (alias INTEGER NOT NULL, same_as INTEGER NOT NULL);
CREATE TABLE uncounted_lists (list INTEGER NOT NULL, reason VARCHAR NOT NULL);

-- The analyst's own decisions. A correction without coordinates unplaces; one without a replacement hides.
CREATE TABLE place_corrections (location VARCHAR, account INTEGER, latitude DOUBLE, longitude DOUBLE, name VARCHAR,
    precision VARCHAR, corrected_at TIMESTAMP NOT NULL);
CREATE TABLE topic_corrections (topic VARCHAR NOT NULL, replacement VARCHAR, corrected_at TIMESTAMP NOT NULL);
CREATE TABLE stance_labels (account INTEGER NOT NULL, topic VARCHAR, stance TINYINT, labelled_at TIMESTAMP NOT NULL);
CREATE TABLE preferences (name VARCHAR NOT NULL, value VARCHAR NOT NULL);

{_resolved("account_rows", account="account")}
{_resolved("list_rows", list="list")}
{_resolved("listing_rows", list="list", member="account")}
{_resolved("follow_rows", follower="account", followee="account")}
{_resolved("post_rows", author="account", repost_of_author="account")}
{_resolved("stance_rows", account="account")}
CREATE VIEW resolved_deletion_rows AS SELECT rowid AS row_id, * FROM deletion_rows;

CREATE VIEW account_ids AS SELECT account, account_id FROM account_keys ANTI JOIN account_aliases ON alias = account;
CREATE VIEW accounts AS
    SELECT account, account_id, platform, handle, name, description, location,
           point.latitude AS latitude, point.longitude AS longitude
    FROM account_ids LEFT JOIN (
        SELECT account, max(platform) AS platform, arg_max(handle, turn) AS handle, arg_max(name, turn) AS name,
               arg_max(description, turn) AS description, arg_max(location, turn) AS location,
               arg_max({{latitude: latitude, longitude: longitude}}, turn) FILTER (latitude IS NOT NULL) AS point
        FROM (SELECT *, {TURN} - (by_handle::HUGEINT << 100) AS turn FROM resolved_account_rows WHERE NOT hidden)
        GROUP BY account) USING (account);

CREATE VIEW all_list_ids AS
    SELECT list, coalesce(same_as, curator) AS curator, list_id, known_as
    FROM list_keys LEFT JOIN account_aliases ON alias = curator WHERE list NOT IN (SELECT alias FROM list_aliases);
CREATE VIEW all_lists AS
    SELECT list, list_id, platform, curator, name, description, purpose, declared_size
    FROM all_list_ids LEFT JOIN (
        SELECT list, max(platform) AS platform, arg_max(name, turn) AS name, arg_max(description, turn) AS description,
               arg_max(purpose, turn) AS purpose, arg_max(declared_size, turn) AS declared_size
        FROM (SELECT *, {TURN} AS turn FROM resolved_list_rows WHERE NOT hidden)
        GROUP BY list) USING (list);
CREATE VIEW list_ids AS FROM all_list_ids ANTI JOIN uncounted_lists USING (list);
CREATE VIEW lists AS FROM all_lists ANTI JOIN uncounted_lists USING (list);
CREATE VIEW listings AS
    SELECT list, member, topic FROM resolved_listing_rows ANTI JOIN uncounted_lists USING (list) WHERE NOT hidden;

CREATE VIEW follows AS SELECT follower, followee FROM resolved_follow_rows WHERE NOT hidden;

-- Without a platform, a post's id means something only within its import, and only if one author has it there.
CREATE VIEW originals AS
    SELECT post_id, coalesce(platform, import_id::VARCHAR) AS scope, max(author) AS author,
           arg_max(text, (length(text), text)) AS text
    FROM resolved_post_rows
    WHERE post_id IN (SELECT repost_of_post_id FROM post_rows WHERE repost_of_post_id IS NOT NULL)
    GROUP BY post_id, scope HAVING min(author) = max(author) OR count(platform) > 0;
CREATE VIEW posts AS
    SELECT p.post_id, p.author, coalesce(nullif(o.text, ''), p.text) AS text, created_at,
           coalesce(o.author, repost_of_author) AS repost_of_author, repost_of_post_id, latitude, longitude, place
    FROM resolved_post_rows p
    LEFT JOIN originals o ON o.post_id = repost_of_post_id AND scope = coalesce(platform, import_id::VARCHAR)
    WHERE NOT hidden AND NOT embedded;

CREATE VIEW stances AS
    SELECT account, topic, arg_max(stance, {TURN}) AS stance
    FROM resolved_stance_rows WHERE NOT hidden GROUP BY account, topic;
"""

_TWO_SEEDS = r"^#(\S+) against #(\S+)$"
_VERSION_2 = f"""
-- The analyst's labels, as a log. `action` is label, remove or draw. The dispute's seeds stand one to a line.
-- A draw has the `chance` with which its author was drawn from the accounts of a `frame`.
CREATE TABLE label_events (event INTEGER NOT NULL, action VARCHAR NOT NULL, account INTEGER NOT NULL,
    pro_seeds VARCHAR NOT NULL, anti_seeds VARCHAR NOT NULL, stance TINYINT, chance DOUBLE, frame INTEGER,
    happened_at TIMESTAMP NOT NULL);
CREATE TABLE sampling_frames (frame INTEGER NOT NULL, account INTEGER NOT NULL);

-- Labels whose topic names their seeds move to the log. Those under a name of the analyst's own stay where they are.
INSERT INTO label_events BY NAME
    SELECT row_number() OVER (ORDER BY labelled_at, account, topic) AS event, 'label' AS action, account, stance,
           regexp_extract(topic, '{_TWO_SEEDS}', 1) AS pro_seeds,
           regexp_extract(topic, '{_TWO_SEEDS}', 2) AS anti_seeds, labelled_at AS happened_at
    FROM stance_labels WHERE regexp_matches(topic, '{_TWO_SEEDS}');
DELETE FROM stance_labels WHERE regexp_matches(topic, '{_TWO_SEEDS}');
"""

_VERSION_3 = f"""
-- `hashtags` and `mentions` are what a platform stated. Where they are NULL, as in all older rows, the text decides.
-- `as_of` is when the platform had a row as it stands. `edit_of` is the id of an edited post's first version.
ALTER TABLE post_rows ADD COLUMN hashtags VARCHAR;
ALTER TABLE post_rows ADD COLUMN mentions VARCHAR;
ALTER TABLE post_rows ADD COLUMN as_of TIMESTAMP;
ALTER TABLE post_rows ADD COLUMN edit_of VARCHAR;
ALTER TABLE deletion_rows ADD COLUMN as_of TIMESTAMP;
-- A profile with `as_of` is whole. `other_ids` are further addresses of a Mastodon account, with spaces between them.
ALTER TABLE account_rows ADD COLUMN as_of TIMESTAMP;
ALTER TABLE account_rows ADD COLUMN other_ids VARCHAR;
-- That an account was closed, or is open again. `record` hashes its id, so that this alone makes no account.
CREATE TABLE account_state_rows (record UBIGINT NOT NULL, active BOOLEAN NOT NULL, as_of TIMESTAMP,
    line BIGINT NOT NULL, {_BROUGHT});

-- Worked out afresh from the rows after each import and each undo.
ALTER TABLE post_rows ADD COLUMN deleted BOOLEAN DEFAULT false;
CREATE TABLE gone_accounts (account INTEGER NOT NULL);
CREATE TABLE last_versions (post_id VARCHAR NOT NULL, author INTEGER NOT NULL, first_id VARCHAR NOT NULL,
    last_text VARCHAR NOT NULL, last_hashtags VARCHAR, last_mentions VARCHAR);
UPDATE post_rows SET deleted = true FROM deletion_rows d WHERE post_rows.record = d.record;
UPDATE post_rows SET deleted = true FROM deletion_rows d WHERE md5_number_lower(repost_of_post_id) = d.record;

DROP VIEW resolved_account_rows;
DROP VIEW resolved_post_rows;
{_resolved("account_rows", account="account")}
{_resolved("post_rows", author="account", repost_of_author="account")}
CREATE OR REPLACE VIEW resolved_deletion_rows AS SELECT rowid AS row_id, * FROM deletion_rows;
CREATE VIEW resolved_account_state_rows AS SELECT rowid AS row_id, * FROM account_state_rows;

CREATE OR REPLACE VIEW account_ids AS
    SELECT account, account_id FROM account_keys ANTI JOIN account_aliases ON alias = account
    ANTI JOIN gone_accounts USING (account);
-- The platform's latest whole profile outdates its others. A Mastodon account with two addresses shows its id.
CREATE OR REPLACE VIEW accounts AS
    SELECT account, account_id, platform,
           CASE WHEN platform = 'mastodon' AND regexp_matches(account_id, '^[^@:]+@') AND lower(handle) != account_id
                THEN account_id ELSE handle END AS handle,
           name, description, location, point.latitude AS latitude, point.longitude AS longitude
    FROM account_ids LEFT JOIN (
        SELECT account, max(platform) AS platform, arg_max(handle, turn) AS handle,
               arg_max(CASE WHEN holds THEN name END, turn) AS name,
               arg_max(CASE WHEN holds THEN description END, turn) AS description, arg_max(location, turn) AS location,
               arg_max({{latitude: latitude, longitude: longitude}}, turn) FILTER (latitude IS NOT NULL) AS point
        FROM (SELECT *, {TURN} - (by_handle::HUGEINT << 100) AS turn,
                     latest IS NULL OR platform IS NULL OR as_of = latest AS holds
              FROM resolved_account_rows LEFT JOIN (
                  SELECT account, max(as_of) AS latest FROM account_rows WHERE as_of IS NOT NULL GROUP BY account)
              USING (account) WHERE NOT hidden)
        GROUP BY account) USING (account);

CREATE VIEW current_post_rows AS
    SELECT r.* REPLACE (coalesce(last_text, text) AS text, if(first_id IS NULL, hashtags, last_hashtags) AS hashtags,
                        if(first_id IS NULL, mentions, last_mentions) AS mentions)
    FROM resolved_post_rows r LEFT JOIN last_versions v ON v.post_id = r.post_id AND v.author = r.author
    WHERE NOT deleted;
CREATE OR REPLACE VIEW originals AS
    SELECT post_id, coalesce(platform, import_id::VARCHAR) AS scope, max(author) AS author,
           arg_max(text, (length(text), text)) AS text, max(hashtags) AS hashtags, max(mentions) AS mentions
    FROM current_post_rows
    WHERE post_id IN (SELECT repost_of_post_id FROM post_rows WHERE repost_of_post_id IS NOT NULL)
    GROUP BY post_id, scope HAVING min(author) = max(author) OR count(platform) > 0;
CREATE OR REPLACE VIEW posts AS
    SELECT p.post_id, p.author, coalesce(nullif(o.text, ''), p.text) AS text, created_at,
           coalesce(o.author, repost_of_author) AS repost_of_author, repost_of_post_id, latitude, longitude, place,
           platform, coalesce(o.hashtags, p.hashtags) AS hashtags, coalesce(o.mentions, p.mentions) AS mentions,
           import_id, part
    FROM current_post_rows p
    LEFT JOIN originals o ON o.post_id = repost_of_post_id AND scope = coalesce(platform, import_id::VARCHAR)
    WHERE NOT hidden AND NOT embedded;
"""

MIGRATIONS: list[str] = [_VERSION_1, _VERSION_2, _VERSION_3]
"""Entry n takes a file from version n to n + 1. A released entry is never edited."""


def stored_version(db: DuckDBPyConnection) -> int:
    [(text,)] = db.execute("SELECT value FROM meta WHERE name = 'schema_version'").fetchall()
    return int(text)


def migrate(db: DuckDBPyConnection, version: int) -> None:
    """Apply every step after `version`, all or none."""
    db.begin()
    for step in MIGRATIONS[version:]:
        db.execute(step)
    db.execute("UPDATE meta SET value = ? WHERE name = 'schema_version'", [str(len(MIGRATIONS))])
    db.commit()
