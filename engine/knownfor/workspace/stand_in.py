"""Reposts and mentions as listings: the author is the curator, and the post's hashtags are the topics."""

import pyarrow as pa
from duckdb import DuckDBPyConnection

from knownfor.text.tokens import tokens_of
from knownfor.workspace.storage.derived import derive

# Not the @ of an e-mail or web address. The name may go on as a domain: @ann.bsky.social, @ann@example.org.
_MENTION = r"(?:^|[^\w/@])[@＠](\w+(?:[.@-]\w+)*)"
_WHOLE_ADDRESS = r".+@.+\..+|.+\..+\.[a-z]+"
_SHARE_NAMES = ("x", "bluesky", "mastodon")
"""The platforms whose handles a file that names none may hold."""

# A repost's text is its original's, so it names only the original's author.
_MENTIONS = f"""
    CREATE OR REPLACE TEMP TABLE mentions AS
    SELECT DISTINCT author, repost_of_author, nullif(lower(name), '') AS name, marked FROM (
        SELECT author, repost_of_author,
               array_to_string(regexp_extract_all(text, '\\S*[#＃]\\S*'), ' ') AS marked,
               unnest(CASE WHEN repost_of_author IS NOT NULL THEN ['']
                           WHEN starts_with(text, 'RT @') THEN [regexp_extract(text, '{_MENTION}', 1)]
                           ELSE regexp_extract_all(text, '{_MENTION}', 1) END) AS name
        FROM posts)"""

# A name leads to the account with that handle or id on the author's platform, or failing that on no known platform.
# If there are several it leads nowhere, and if there is none the name itself becomes an account.
_LISTINGS = f"""
    WITH people AS MATERIALIZED (SELECT account, account_id, handle, platform FROM accounts),
    known AS (
        SELECT name, platform, min(account_id) AS account_id, count(DISTINCT account_id) AS bearers FROM (
            SELECT lower(ltrim(unnest([handle, account_id]), '@')) AS name, platform, account_id FROM people)
        GROUP BY ALL),
    asked AS (
        SELECT *, CASE WHEN regexp_full_match(name, '{_WHOLE_ADDRESS}') THEN name
                       ELSE regexp_extract(name, '^\\w+') END AS short
        FROM (SELECT DISTINCT name, platform FROM mentions JOIN people ON account = author)
        WHERE name IS NOT NULL),
    spellings AS (SELECT name, platform, unnest([name, short]) AS spelling FROM asked),
    matches AS (
        SELECT s.name, s.platform, arg_max(
            {{account_id: k.account_id, bearers: k.bearers}},
            (length(spelling), k.platform IS NOT DISTINCT FROM s.platform, k.account_id)) AS best
        FROM spellings s JOIN known k ON k.name = spelling
        WHERE coalesce(k.platform = s.platform, coalesce(k.platform, s.platform, 'x') IN {_SHARE_NAMES}) GROUP BY ALL),
    named AS (
        SELECT a.name, a.platform,
               CASE WHEN best IS NULL THEN if(a.platform NOT IN {_SHARE_NAMES}, a.platform || ':', '') || '@' || short
                    WHEN best.bearers = 1 THEN best.account_id END AS id
        FROM asked a LEFT JOIN matches m ON m.name = a.name AND m.platform IS NOT DISTINCT FROM a.platform)
    SELECT DISTINCT curator.account_id AS curator_id, coalesce(original.account_id, named.id) AS member_id, hashtags
    FROM mentions JOIN tagged USING (marked)
    JOIN people curator ON curator.account = author
    LEFT JOIN people original ON original.account = repost_of_author
    LEFT JOIN named ON named.name = mentions.name AND named.platform IS NOT DISTINCT FROM curator.platform
    WHERE member_id != curator_id"""


def derive_listings(db: DuckDBPyConnection) -> None:
    """Makes the temporary table `stand_ins`: curator_id, member_id and hashtags, as in "#food #tacos"."""

    def query() -> str:
        db.execute(_MENTIONS)
        marked = [text for (text,) in db.execute("SELECT DISTINCT marked FROM mentions").fetchall()]
        tags = [" ".join(sorted({token for token in tokens_of(text) if token[0] == "#"})) for text in marked]
        db.register(
            "tagged", pa.table([pa.array(marked, pa.string()), pa.array(tags, pa.string())], ["marked", "hashtags"])
        )
        return _LISTINGS

    derive(db, "stand_ins", query)
