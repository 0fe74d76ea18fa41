"""The columns that may leave under pseudonyms. A column that is not named here is dropped."""

import re

ACCOUNTS = ("account_id", "curator_id", "source_id", "expert_id", "member_id", "target_id")
"""Become pseudonyms. Rows are sorted by them in this order."""
COORDINATES = ("latitude", "longitude")
"""Move to the centre of their cell."""
PLACES = ("city", "place", "region")
"""Keep only the names of metropolitan areas."""
WORDS = ("topic", "tag", "hashtag", "pro", "anti", "group")
"""Come from the data, so any that names an account is replaced."""
WITHOUT_ACCOUNTS = ("name", "miles")
"""Harmless for a group. Beside an account they are its name, and a distance that would give its point away."""
TERMS = (
    "side", "theme_of", "origin", "trend", "tie", "network", "verdict", "evidence", "placed_by", "precision", "kind",
    "state", "authors", "miles", "shared_topics", "shared_followers", "profile", "listings_from", "run",
    "task", "model", "data", "tuned", "value", "summary", "default", "setting", "meaning", "basis",
    "fingerprint", "versions", "what", "analysis", "question", "rests_on", "needs", "would_gain_from",
)  # fmt: skip
"""Text that Knownfor itself writes."""
DAYS = ("period", "peak")

_NUMBERS = """
    rank score score_sd stance labelled anchor side lean copies similarity content opinion followed x y weight
    curators all_curators located_curators median_curators members experts with_spread entropy spread_miles listings
    followers following shared ready count of
    accounts authors posts reposted reposted_by pro anti undetermined both pro_authors anti_authors pro_share
    with_pro with_anti earlier_posts peak_posts change shuffled shuffled_highest ties agreement min_followees
    curators_in_region members_following members_followed friends_listing
    given tag_curators tags tagged_accounts profiled_accounts unlisted_accounts min_curators min_accounts region
    affinity excess with_tag influence tagged_followers followers_with_tag iteration bound log_likelihood
    listings_with_tag listings_from_place observed predicted predicted_sd component share
    history held_out is_best gap coverage rmse rmse_of_constant accuracy auc three_class_recall majority precision map
    pairs listed chance likeness miles shared_topics lower_quartile median upper_quartile correlation
    tag_score recommended_to seconds seed value relying corrected loaded declared
"""
NUMBERS = re.compile(
    rf"(?:{'|'.join(_NUMBERS.split())}|(?:topic_|place_)?(?:ndcg|precision|recall)@\d+)(?:_low|_high)?"
    r"|from_(?:popularity|taste|region|topics|follows|text|words|friends|listings|own_lists|seeds|reposts|camp_sizes)"
)
"""Pass only as numbers or as true and false."""
