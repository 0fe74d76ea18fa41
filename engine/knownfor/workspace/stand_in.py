"""Reposts and mentions as listings: the author is the curator, and the post's hashtags are the topics.

SQL cuts out the pieces of each post that hold a # or an @, and the grammar reads each distinct piece once. Where a
platform stated a post's hashtags or mentions, those are taken instead.
"""

import pyarrow as pa
from duckdb import DuckDBPyConnection

from knownfor.text import grammar, stated
from knownfor.workspace import mentioned
from knownfor.workspace.imports.aliases import DEFAULT_PLATFORMS
from knownfor.workspace.storage.derived import derive

# A repost's text is its original's, so it names only the original's author.
_PIECES = f"""
    CREATE OR REPLACE TEMP TABLE post_pieces AS
    SELECT DISTINCT author, repost_of_author, hashtag_pieces, stated_hashtags IS NOT NULL AS has_stated_hashtags,
           CASE WHEN mentions IS NULL THEN piece END AS mention_piece,
           CASE WHEN mentions IS NOT NULL THEN piece END AS mention
    FROM (
        SELECT author, repost_of_author, mentions, {stated.SQL_HASHTAGS} AS stated_hashtags,
               coalesce(stated_hashtags, array_to_string({grammar.sql_pieces_with_hashtags("text")}, ' '))
                   AS hashtag_pieces,
               unnest(CASE WHEN repost_of_author IS NOT NULL THEN [NULL]
                           WHEN mentions IS NOT NULL THEN string_split(mentions, ' ')
                           WHEN {grammar.SQL_OPENS_AS_REPOST}
                               THEN ['@' || regexp_extract(text, '{grammar.REPOST_AUTHOR}', 1)]
                           ELSE {grammar.sql_pieces_with_mentions("text")} END) AS piece
        FROM posts WHERE repost_of_author IS NOT NULL OR mentions IS NOT NULL OR {grammar.sql_has_at_sign("text")})"""

# A mention leads to the account with that handle or id on the author's platform, or failing that on no known platform.
# If there are several it leads nowhere, and if there is none the handle itself becomes an account.
_LISTINGS = f"""
    WITH people AS MATERIALIZED (SELECT account, account_id, handle, platform FROM accounts),
    known AS (
        SELECT {grammar.sql_folded("written")} AS name, platform, min(account_id) AS account_id,
               count(DISTINCT account_id) AS accounts
        FROM (SELECT ltrim(unnest([handle, account_id]), '@') AS written, platform, account_id FROM people)
        GROUP BY ALL),
    mentions AS MATERIALIZED (FROM post_pieces LEFT JOIN piece_mentions USING (mention_piece)),
    wanted AS (
        SELECT DISTINCT as_written, mentions.handle, platform FROM mentions JOIN people ON account = author
        WHERE as_written IS NOT NULL),
    spellings AS (SELECT as_written, platform, unnest([as_written, handle]) AS spelling FROM wanted),
    matches AS (
        SELECT s.as_written, s.platform, arg_max(
            {{account_id: k.account_id, accounts: k.accounts}},
            (length(spelling), k.platform IS NOT DISTINCT FROM s.platform, k.account_id)) AS best
        FROM spellings s JOIN known k ON k.name = spelling
        WHERE coalesce(k.platform = s.platform, coalesce(k.platform, s.platform, 'x') IN {DEFAULT_PLATFORMS})
        GROUP BY ALL),
    resolved AS (
        SELECT w.as_written, w.platform,
               CASE WHEN best IS NULL
                        THEN if(w.platform NOT IN {DEFAULT_PLATFORMS}, w.platform || ':', '') || '@' || handle
                    WHEN best.accounts = 1 THEN best.account_id END AS account_id
        FROM wanted w LEFT JOIN matches m ON m.as_written = w.as_written AND m.platform IS NOT DISTINCT FROM w.platform)
    SELECT curator.account_id AS curator_id,
           coalesce(original.account_id, named.account_id, resolved.account_id) AS member_id, hashtags,
           max(coalesce(named.handle, mentions.handle)) AS handle
    FROM mentions JOIN piece_hashtags USING (hashtag_pieces, has_stated_hashtags)
    LEFT JOIN ({mentioned.ACCOUNTS}) named USING (mention)
    JOIN people curator ON curator.account = author
    LEFT JOIN people original ON original.account = repost_of_author
    LEFT JOIN resolved
        ON resolved.as_written = mentions.as_written AND resolved.platform IS NOT DISTINCT FROM curator.platform
    WHERE member_id != curator_id GROUP BY curator_id, member_id, hashtags"""


def derive_listings(db: DuckDBPyConnection) -> None:
    """Makes the temporary table `stand_ins`: curator_id, member_id, hashtags as in "#food #tacos" and handle."""

    def query() -> str:
        db.execute(_PIECES)
        db.register("piece_hashtags", _read_hashtags(db))
        db.register("piece_mentions", _read_mentions(_distinct(db, "mention_piece")))
        return _LISTINGS

    derive(db, "stand_ins", query)


def _distinct(db: DuckDBPyConnection, column: str) -> list[str]:
    rows = db.execute(f"SELECT DISTINCT {column} FROM post_pieces WHERE {column} IS NOT NULL").fetchall()
    return [text for (text,) in rows]


def _read_hashtags(db: DuckDBPyConnection) -> pa.Table:
    distinct = db.sql("SELECT DISTINCT hashtag_pieces, has_stated_hashtags FROM post_pieces").to_arrow_table()
    hashtags = []
    for pieces, are_stated in zip(distinct[0].to_pylist(), distinct[1].to_pylist(), strict=True):
        hashtags.append(" ".join(sorted(set(stated.hashtags_of(pieces, pieces if are_stated else None)))))
    return distinct.append_column("hashtags", pa.array(hashtags, pa.string()))


def _read_mentions(pieces: list[str]) -> pa.Table:
    sources = []
    handles = []
    as_written = []
    for piece in pieces:
        for mention in grammar.mentions_in(piece):
            sources.append(piece)
            handles.append(mention.handle)
            as_written.append(mention.as_written)
    return _text_table(mention_piece=sources, handle=handles, as_written=as_written)


def _text_table(**columns: list[str]) -> pa.Table:
    return pa.table({name: pa.array(values, pa.string()) for name, values in columns.items()})
