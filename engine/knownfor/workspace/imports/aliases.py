"""Which accounts, and which lists, are one and the same. It depends on the rows alone, and never on their order."""

from duckdb import DuckDBPyConnection

from knownfor.workspace.imports import withdrawals
from knownfor.workspace.imports.probing import having_rows
from knownfor.workspace.storage.schema import TURN

DEFAULT_PLATFORMS = "('x', 'bluesky', 'mastodon')"
"""As SQL: the platforms whose handles a file that names no platform may hold."""

# A Mastodon account's other addresses join it, unless a second account claims them too. One account that shows its
# server's two domains speaks for all on that server.
_ADDRESSES = """
    INSERT INTO account_aliases
    WITH stated AS (
        SELECT DISTINCT account, account_id, unnest(string_split(other_ids, ' ')) AS address
        FROM resolved_account_rows JOIN account_keys USING (account) WHERE other_ids IS NOT NULL),
    servers AS (
        SELECT split_part(address, '@', 2) AS web_domain, min(split_part(account_id, '@', 2)) AS own_domain
        FROM stated WHERE split_part(address, '@', 1) = split_part(account_id, '@', 1)
        GROUP BY web_domain HAVING own_domain = max(split_part(account_id, '@', 2))),
    addresses AS (
        SELECT account, address FROM stated
        UNION
        SELECT account, split_part(account_id, '@', 1) || '@' || web_domain
        FROM account_keys JOIN servers ON own_domain = split_part(account_id, '@', 2)),
    claims AS (
        SELECT k.account AS alias, c.account
        FROM addresses c JOIN account_keys k ON lower(ltrim(account_id, '@')) = address
        WHERE contains(address, '/') = $is_link AND k.account != c.account
          AND k.account NOT IN (SELECT unnest([alias, same_as]) FROM account_aliases))
    SELECT alias, min(account) FROM claims WHERE account NOT IN (SELECT alias FROM claims)
    GROUP BY alias HAVING min(account) = max(account)"""

# A handle joins the one account that has it now or, failing that, the one that had it. A spreadsheet's "member" may
# just as well hold ids, so a name of no known platform is tried as an id first.
# So `claim` is 2 for an id, 1 for a present handle and 0 for a former one.
_HANDLES = f"""
    INSERT INTO account_aliases
    WITH handle_only AS (
        SELECT account, regexp_extract(account_id, '@(.*)', 1) AS name, platform
        FROM (SELECT account, max(platform) AS platform FROM account_rows GROUP BY account HAVING bool_and(by_handle))
        JOIN account_keys USING (account) ANTI JOIN account_aliases ON alias = account),
    held AS (
        SELECT account, lower(ltrim(handle, '@')) AS name, max(platform) AS platform, max({TURN}) AS turn
        FROM resolved_account_rows WHERE handle IS NOT NULL AND NOT by_handle
        GROUP BY account, lower(ltrim(handle, '@'))),
    holders AS (
        SELECT account, name, platform, (turn = max(turn) OVER (PARTITION BY account))::INTEGER AS claim FROM held),
    candidates AS (
        SELECT l.account AS alias, h.account, claim FROM handle_only l JOIN holders h USING (name)
        WHERE CASE WHEN l.platform IS NULL OR h.platform IS NULL
                   THEN coalesce(l.platform, h.platform, 'x') IN {DEFAULT_PLATFORMS}
                   ELSE l.platform = h.platform END
        UNION ALL
        SELECT l.account, coalesce(same_as, k.account), 2
        FROM handle_only l JOIN account_keys k ON lower(account_id) = name
        LEFT JOIN account_aliases ON alias = k.account
        WHERE platform IS NULL OR (platform = 'mastodon' AND contains(name, '@')))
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

_DERIVED = ("account_aliases", "list_aliases", "uncounted_lists", "gone_accounts")
_CAUSES = {
    "addresses": "account_rows WHERE other_ids IS NOT NULL",
    "handles": "account_rows WHERE by_handle",
    "owners": "list_rows WHERE owner IS NOT NULL",
    "bluesky_lists": "list_rows WHERE platform = 'bluesky'",
    "account_states": "account_state_rows",
}

ANY_OF_ITS_NAMES = "(account = $1 OR account IN (SELECT alias FROM account_aliases WHERE same_as = $1))"
"""A condition on a table of decisions: the row is about the account with the number `$1`."""


def resolved(decisions: str) -> str:
    """A table of the analyst's decisions, with no alias left. They stay stored as made, as accounts may come apart."""
    return f"""(SELECT d.* REPLACE (coalesce(same_as, account) AS account)
                FROM {decisions} d LEFT JOIN account_aliases ON alias = account)"""


def refresh(db: DuckDBPyConnection) -> bool:
    """Works out the aliases, the accounts that are gone and the lists that do not count. True if aliases changed."""
    present = having_rows(db, **_CAUSES, **{table: table for table in _DERIVED})
    before = _checksum(db) if "account_aliases" in present else None
    for table in present.intersection(_DERIVED):
        db.execute(f"DELETE FROM {table}")
    if "addresses" in present:
        # Names go first, so that it is then one account that claims a numeric address.
        db.execute(_ADDRESSES, {"is_link": False})
        db.execute(_ADDRESSES, {"is_link": True})
    if "handles" in present:
        db.execute(_HANDLES)
    if "owners" in present:
        db.execute(_LIST_OWNERS)
    after = _checksum(db) if present & {"addresses", "handles", "owners"} else None
    if after is not None:
        db.execute(_LISTS)
    if "bluesky_lists" in present:
        db.execute(_UNCOUNTED)
    if "account_states" in present:
        withdrawals.find_gone_accounts(db)
    return after != before


def _checksum(db: DuckDBPyConnection) -> int | None:
    """None if there are no aliases."""
    [(checksum,)] = db.execute("SELECT sum(hash((alias::BIGINT << 32) + same_as)) FROM account_aliases").fetchall()
    return None if checksum is None else int(checksum)
