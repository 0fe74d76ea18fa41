"""The accounts that platforms stated as mentioned in posts."""

from collections.abc import Collection

from duckdb import DuckDBPyConnection

from knownfor.text.stated import SQL_MENTION_PARTS
from knownfor.text.topics import ERASED

_STATED = f"""
    SELECT mention, unnest({SQL_MENTION_PARTS})
    FROM (SELECT DISTINCT unnest(string_split(mentions, ' ')) AS mention FROM post_rows WHERE mentions IS NOT NULL)"""

# A name counts only as an id, never as a handle: an account with that handle and another id is somebody else.
ACCOUNTS = f"""
    WITH ids AS (
        SELECT ltrim(account_id, '@') AS known_as, coalesce(same_as, account) AS account,
               starts_with(account_id, '@') AND same_as IS NOT NULL AS is_just_a_handle
        FROM account_keys LEFT JOIN account_aliases ON alias = account
        UNION ALL
        SELECT unnest(string_split(other_ids, ' ')), account, false FROM resolved_account_rows
        WHERE other_ids IS NOT NULL),
    known AS (SELECT known_as, min(account) AS account FROM ids WHERE NOT is_just_a_handle GROUP BY known_as)
    SELECT mention, coalesce(account_id, id) AS account_id, nullif(name, '') AS handle
    FROM (SELECT s.*, coalesce(by_id.account, by_name.account) AS account FROM ({_STATED}) s
          LEFT JOIN known by_id ON by_id.known_as = id LEFT JOIN known by_name ON by_name.known_as = name)
    LEFT JOIN account_keys USING (account) ANTI JOIN gone_accounts USING (account)
    WHERE NOT contains(id, '{ERASED}')"""
"""For each distinct `mention`, its `account_id` and the `handle` in the text. The account need not be stored."""


def other_names(db: DuckDBPyConnection, ids: Collection[str]) -> set[str]:
    """The ids and handles under which posts mention the account that has these ids, which are in lower case."""
    query = f"SELECT lower(id), name FROM ({_STATED}) WHERE list_has_any($1::VARCHAR[], [lower(id), name])"
    return {name for pair in db.execute(query, [list(ids)]).fetchall() for name in pair if name}
