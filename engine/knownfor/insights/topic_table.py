"""What each topic rests on."""

from itertools import pairwise

import numpy as np
import pandas as pd

from knownfor.data.listings import Listings

_EXAMPLES = 4


def topic_table(listings: Listings) -> pd.DataFrame:
    """Largest first. `wordings` are the commonest list names, given topics or hashtags behind it."""
    table = pd.DataFrame(
        {
            "curators": np.bincount(listings.curator_topics.indices, minlength=len(listings.topics)),
            "members": np.bincount(listings.member_topics.indices, minlength=len(listings.topics)),
            "wordings": pd.array(_commonest_wordings(listings), dtype="str"),
        },
        listings.topics,
    )
    return listings.topic_sizes.to_frame("listings").join(table).rename_axis("topic").reset_index()


def _commonest_wordings(listings: Listings) -> list[str]:
    uses = np.bincount(listings.wording, minlength=len(listings.wordings))
    commonest_first = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
    texts = listings.wordings.take(commonest_first).tolist()
    by_topic = listings.wording_topics[commonest_first].T.tocsr().sorted_indices()
    examples = []
    for start, stop in pairwise(by_topic.indptr):
        shown = by_topic.indices[start:stop][:_EXAMPLES]
        examples.append(" | ".join(texts[at] for at in shown))
    return examples
