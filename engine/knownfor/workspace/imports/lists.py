"""How complete each list is: the members that were loaded, against the size that its platform declared."""

from duckdb import DuckDBPyConnection

from knownfor.data.tables import UNKNOWN_OWNER_PREFIX

_LOADED = "SELECT list, count(DISTINCT member) AS loaded FROM resolved_listing_rows WHERE NOT hidden GROUP BY list"
LISTS = f"""
    SELECT list_id, l.name AS list_name, account_id AS curator_id, handle, coalesce(loaded, 0) AS loaded,
           declared_size AS declared,
           coalesce('not counted: ' || reason,
                    CASE WHEN starts_with(account_id, '{UNKNOWN_OWNER_PREFIX}') THEN 'owner unknown'
                         WHEN coalesce(loaded, 0) < declared_size THEN 'incomplete'
                         WHEN declared_size IS NOT NULL THEN 'complete' END) AS state
    FROM all_lists l JOIN accounts ON account = curator
    LEFT JOIN ({_LOADED}) USING (list) LEFT JOIN uncounted_lists USING (list)
    ORDER BY loaded DESC, declared DESC, list_id, list_name, curator_id"""

_WHY_UNCOUNTED = {
    "moderation list": "Moderation lists, whose members never count as listings",
    "purpose unknown": "Lists that may be for moderation, and do not count until a file gives their purpose",
    "deleted": "Lists that their owners deleted, which do not count",
}


def remarks(db: DuckDBPyConnection, number: int) -> list[str]:
    """What a receipt must say about the lists that an import named."""
    if not db.execute("FROM list_keys LIMIT 1").fetchall():
        return []
    named = f"SELECT list FROM resolved_list_rows WHERE import_id = {number}"
    [(without_owner, with_size)] = db.execute(f"""
        SELECT (SELECT count(*) FROM account_ids WHERE starts_with(account_id, '{UNKNOWN_OWNER_PREFIX}')),
               (SELECT count(declared_size) FROM list_rows)""").fetchall()
    uncounted = db.execute(
        f"SELECT reason, count(*) FROM uncounted_lists WHERE list IN ({named}) GROUP BY 1 ORDER BY 1"
    )
    sentences = [f"{_WHY_UNCOUNTED[reason]}: {count:,}." for reason, count in uncounted.fetchall()]
    if without_owner:
        sentences.append(
            f"Lists whose owner no file has named yet, each with a stand-in for a curator: {without_owner:,}."
        )
    if with_size:
        [(incomplete, loaded, declared)] = db.execute(f"""
            SELECT count(*), sum(coalesce(loaded, 0)), sum(declared_size) FROM lists LEFT JOIN ({_LOADED}) USING (list)
            WHERE list IN ({named}) AND coalesce(loaded, 0) < declared_size""").fetchall()
        if incomplete:
            sentences.append(
                f"Incomplete lists: {incomplete:,}, with {loaded:,} of their {declared:,} declared members loaded."
            )
    return sentences
