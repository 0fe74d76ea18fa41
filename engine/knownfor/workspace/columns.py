"""What the tables hold that describe a workspace's own data."""

from knownfor.core.columns import ACCOUNT_ID, FREE_TEXT, HANDLE, MEASURE, OTHER_ID, PLACE, TERM, TIME, TOPIC, Columns

_PLACES = Columns({FREE_TEXT: "location", TERM: "placed_by precision", MEASURE: "relying corrected"})
_LISTS = Columns({OTHER_ID: "list_id", FREE_TEXT: "list_name", TERM: "state", MEASURE: "loaded declared"})
_STANCES = Columns({MEASURE: "stance labelled"})
_CORRECTIONS = Columns({FREE_TEXT: "subject becomes", TIME: "corrected_at"})
_RECEIPTS = Columns({FREE_TEXT: "file", TERM: "format table", MEASURE: "read loaded duplicate skipped"})
_POSTS = Columns({ACCOUNT_ID: "author_id repost_of_author_id", FREE_TEXT: "author_handle post_hashtags"})
_WORKSPACES = Columns({FREE_TEXT: "folder"})
COLUMNS = _PLACES | _LISTS | _STANCES | _CORRECTIONS | _RECEIPTS | _POSTS | _WORKSPACES

STORED = Columns(
    {
        ACCOUNT_ID: "account_keys.account_id account_rows.other_ids",
        HANDLE: "account_rows.handle",
        OTHER_ID: """list_keys.list_id post_rows.post_id post_rows.repost_of_post_id post_rows.edit_of
            last_versions.post_id last_versions.first_id""",
        FREE_TEXT: """account_rows.name account_rows.description account_rows.location post_rows.text post_rows.place
            post_rows.hashtags post_rows.mentions last_versions.last_text last_versions.last_hashtags
            last_versions.last_mentions place_corrections.location preferences.name preferences.value
            imports.receipt""",
        TOPIC: """list_keys.known_as list_rows.name list_rows.description listing_rows.topic stance_rows.topic
            stance_labels.topic label_events.pro_seeds label_events.anti_seeds topic_corrections.topic
            topic_corrections.replacement""",
        PLACE: "place_corrections.name",
        TERM: """meta.name meta.value imports.digest account_rows.platform list_rows.platform list_rows.purpose
            post_rows.platform uncounted_lists.reason place_corrections.precision label_events.action""",
    }
)
"""The database's own columns of text, as `table.column`. Erasure searches an undeclared one as it does a topic."""
