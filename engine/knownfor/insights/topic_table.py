"""What each topic rests on."""

import numpy as np
import pandas as pd

from knownfor.data.listings import Listings

_EXAMPLES = 4


def topic_table(listings: Listings) -> pd.DataFrame:
    """Largest first. `wordings` are the commonest list names, given topics or hashtags behind it."""
    uses = np.bincount(listings.wording, minlength=len(listings.wordings))
    order = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
    behind, texts = listings.wording_topics[order].T.tocsr().sorted_indices(), listings.wordings.take(order).tolist()
    table = pd.DataFrame(
        {
            "curators": np.bincount(listings.curator_topics.indices, minlength=len(listings.topics)),
            "members": np.bincount(listings.member_topics.indices, minlength=len(listings.topics)),
            "wordings": pd.array(
                [
                    " | ".join(texts[at] for at in behind.indices[start : min(stop, start + _EXAMPLES)])
                    for start, stop in zip(behind.indptr[:-1], behind.indptr[1:], strict=True)
                ],
                dtype="str",
            ),
        },
        listings.topics,
    )
    return listings.topic_sizes.to_frame("listings").join(table).rename_axis("topic").reset_index()
