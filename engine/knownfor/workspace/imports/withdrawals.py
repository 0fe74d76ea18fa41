"""What people took back: the accounts that are gone, the posts that were deleted, and the last version of each edit.

Like the aliases, it is worked out afresh from all the rows, so the order of imports does not matter.
"""

from duckdb import DuckDBPyConnection

from knownfor.workspace.imports.probing import having_rows
from knownfor.workspace.storage.schema import TURN

_GONE = "IN (SELECT account FROM gone_accounts)"
_RECORD_IS_DELETED = "coalesce(record IN (SELECT record FROM deletion_rows), false)"
DELETED_LISTING = f"({_RECORD_IS_DELETED} OR member {_GONE})"
DELETED_FOLLOW = f"({_RECORD_IS_DELETED} OR follower {_GONE} OR followee {_GONE})"

_GONE_ACCOUNTS = f"""
    INSERT INTO gone_accounts
    SELECT DISTINCT coalesce(same_as, account) FROM account_keys LEFT JOIN account_aliases ON alias = account
    WHERE md5_number_lower(account_id) IN (
        SELECT record FROM account_state_rows GROUP BY record HAVING NOT arg_max(active, (as_of, {TURN})));
    INSERT INTO uncounted_lists
    SELECT list, 'deleted' FROM all_list_ids ANTI JOIN uncounted_lists USING (list) WHERE curator {_GONE}"""


def _record_of(post_id: str) -> str:
    """A deletion names a post by its id. A short id of no known platform may be any file's own number."""
    return f"CASE WHEN platform IS NOT NULL OR length({post_id}) >= 10 THEN md5_number_lower({post_id}) END"


# Some Bluesky apps edit a post by deleting it and writing it again at the same address. That later post stays.
# A repost goes with its original, as it does on the platforms.
_DELETED_POSTS = f"""
    WITH deletions AS (SELECT record AS named, max(coalesce(as_of, 'infinity')) AS deleted_at FROM deletion_rows
                       GROUP BY record),
    judged AS MATERIALIZED (
        SELECT row_id, post_id, repost_of_post_id, {_record_of("repost_of_post_id")} AS original_record,
               coalesce(coalesce(as_of, '-infinity') <= deleted_at OR author {_GONE} OR repost_of_author {_GONE}, false)
                   AS is_deleted
        FROM resolved_post_rows LEFT JOIN deletions ON named = coalesce(record, {_record_of("post_id")})),
    originals AS (SELECT post_id AS original, bool_and(is_deleted) AS is_gone FROM judged GROUP BY post_id)
    SELECT row_id FROM judged LEFT JOIN originals ON original = repost_of_post_id AND original_record IS NOT NULL
    WHERE is_deleted OR coalesce(is_gone, original_record IN (SELECT named FROM deletions))"""

# On X each edit has an id of its own, and the highest is the last. Elsewhere a post keeps its id.
_LAST_VERSIONS = f"""
    INSERT INTO last_versions BY NAME
    WITH standing AS NOT MATERIALIZED (FROM resolved_post_rows WHERE NOT deleted AND post_id IS NOT NULL),
    versions AS (
        SELECT post_id, author, min(edit_of) AS first_id FROM (
            SELECT unnest([post_id, edit_of]) AS post_id, author, edit_of FROM standing WHERE edit_of IS NOT NULL
            UNION ALL
            SELECT post_id, author, post_id FROM standing WHERE as_of IS NOT NULL
            GROUP BY post_id, author HAVING min(hash(text)) != max(hash(text)))
        GROUP BY post_id, author),
    latest AS (
        SELECT first_id, author, text AS last_text, hashtags AS last_hashtags, mentions AS last_mentions
        FROM standing JOIN versions USING (post_id, author)
        QUALIFY row_number() OVER (
            PARTITION BY first_id, author
            ORDER BY try_cast(post_id AS UBIGINT) DESC, edit_of IS NULL, as_of DESC NULLS LAST,
                     if(platform = 'x', length(text), 0) DESC, {TURN} DESC) = 1)
    FROM versions JOIN latest USING (first_id, author)"""


def find_gone_accounts(db: DuckDBPyConnection) -> None:
    """An account is gone if the latest word on it is that it is inactive. Its lists then do not count."""
    db.execute(_GONE_ACCOUNTS)


def settle_posts(db: DuckDBPyConnection, any_deleted: bool) -> bool:
    """Sets `deleted` on the posts, and fills `last_versions`. True if any post was edited."""
    present = having_rows(
        db,
        marked="post_rows WHERE deleted",
        dated="post_rows WHERE as_of IS NOT NULL",
        edits="post_rows WHERE edit_of IS NOT NULL",
        versions="last_versions",
    )
    if any_deleted or "marked" in present:
        db.execute(f"UPDATE post_rows SET deleted = NOT deleted WHERE deleted != (rowid IN ({_DELETED_POSTS}))")
    if "versions" in present:
        db.execute("DELETE FROM last_versions")
    return bool(present & {"dated", "edits"}) and db.execute(_LAST_VERSIONS).fetchall() != [(0,)]
