"""Which accounts, and which lists, are one and the same. It depends on the rows alone, and never on their order."""

from duckdb import DuckDBPyConnection

from knownfor.workspace.storage.schema import TURN

DEFAULT_PLATFORMS = "('x', 'bluesky', 'mastodon')"
"""As SQL: the platforms whose handles a file that names no platform may hold."""

# A handle joins the one account that has it now or, failing that, the one that had it. A spreadsheet's "member" may
# just as well hold ids, so a name of no known platform is tried as an id first.
# So `claim` is 2 for an id, 1 for a present handle and 0 for a former one.
_HANDLES = f"""
    INSERT INTO account_aliases
    WITH handle_only AS (
        SELECT account, regexp_extract(account_id, '@(.*)', 1) AS name, platform
        FROM (SELECT account, max(platform) AS platform FROM account_rows GROUP BY account HAVING bool_and(by_handle))
        JOIN account_keys USING (account)),
    held AS (
        SELECT account, lower(ltrim(handle, '@')) AS name, max(platform) AS platform, max({TURN}) AS turn
        FROM account_rows WHERE handle IS NOT NULL AND NOT by_handle GROUP BY account, lower(ltrim(handle, '@'))),
    holders AS (
        SELECT account, name, platform, (turn = max(turn) OVER (PARTITION BY account))::INTEGER AS claim FROM held),
    candidates AS (
        SELECT l.account AS alias, h.account, claim FROM handle_only l JOIN holders h USING (name)
        WHERE CASE WHEN l.platform IS NULL OR h.platform IS NULL
                   THEN coalesce(l.platform, h.platform, 'x') IN {DEFAULT_PLATFORMS}
                   ELSE l.platform = h.platform END
        UNION ALL
        SELECT l.account, k.account, 2 FROM handle_only l JOIN account_keys k ON lower(account_id) = name
        WHERE platform IS NULL)
    SELECT alias, min(account) FROM (FROM candidates QUALIFY claim = max(claim) OVER (PARTITION BY alias))
    GROUP BY alias HAVING min(account) = max(account)"""

# The placeholder for a list's unknown curator joins the owner that a file has since named.
_LIST_OWNERS = f"""
    INSERT INTO account_aliases
    SELECT curator, arg_max(coalesce(same_as, owner), (NOT starts_with(account_id, '@'), {TURN}))
    FROM list_rows JOIN list_keys USING (list) JOIN account_keys ON account = owner
    LEFT JOIN account_aliases ON alias = owner GROUP BY curator"""

# Lists become one when their curators do.
_LISTS = """
    INSERT INTO list_aliases
    SELECT list, min(list) OVER (PARTITION BY coalesce(same_as, curator), list_id, known_as) AS first
    FROM list_keys LEFT JOIN account_aliases ON alias = curator QUALIFY list != first"""

# A Bluesky list whose purpose no file has given may be a moderation list.
_UNCOUNTED = f"""
    INSERT INTO uncounted_lists
    SELECT list, CASE WHEN md5_number_lower(list_id) IN (SELECT record FROM deletion_rows) THEN 'deleted'
                      WHEN purpose = 'modlist' THEN 'moderation list'
                      WHEN purpose IS NULL THEN 'purpose unknown' END AS reason
    FROM (SELECT list, arg_max(purpose, {TURN}) AS purpose FROM resolved_list_rows
          WHERE platform = 'bluesky' GROUP BY list)
    JOIN list_keys USING (list) WHERE reason IS NOT NULL AND starts_with(list_id, 'at://')"""

ANY_OF_ITS_NAMES = "(account = $1 OR account IN (SELECT alias FROM account_aliases WHERE same_as = $1))"
"""A condition on a table of decisions: the row is about the account with the number `$1`."""


def resolved(decisions: str) -> str:
    """A table of the analyst's decisions, with no alias left. They stay stored as made, as accounts may come apart."""
    return f"""(SELECT d.* REPLACE (coalesce(same_as, account) AS account)
                FROM {decisions} d LEFT JOIN account_aliases ON alias = account)"""


def refresh(db: DuckDBPyConnection) -> bool:
    """Works out the aliases and the lists that do not count. True if the aliases have changed."""
    before = _checksum(db)
    db.execute("DELETE FROM account_aliases; DELETE FROM list_aliases; DELETE FROM uncounted_lists")
    if _has_rows(db, "account_rows WHERE by_handle"):
        db.execute(_HANDLES)
    if _has_rows(db, "list_rows WHERE owner IS NOT NULL"):
        db.execute(_LIST_OWNERS)
    if _has_rows(db, "account_aliases"):
        db.execute(_LISTS)
    if _has_rows(db, "list_rows WHERE platform = 'bluesky'"):
        db.execute(_UNCOUNTED)
    return _checksum(db) != before


def _has_rows(db: DuckDBPyConnection, rows: str) -> bool:
    return bool(db.execute(f"SELECT 1 FROM {rows} LIMIT 1").fetchall())


def _checksum(db: DuckDBPyConnection) -> object:
    return db.execute("SELECT sum(hash((alias::BIGINT << 32) + same_as)) FROM account_aliases").fetchall()
