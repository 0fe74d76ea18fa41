"""Seeds that work badly: rare ones, those that both camps use, and those that come from one copied text."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from knownfor.core.wording import counted
from knownfor.data.accounts import Accounts
from knownfor.features.corpus import Corpus
from knownfor.tasks.biaswatch.seeds.matching import Seeds, Side, posts_with_seed
from knownfor.text.prose import without_marks
from knownfor.text.seeds import shown

RARE_BELOW = 10
_SHARED_ABOVE = 0.25
_COPIED_ABOVE = 0.15
_FEWEST_COPIERS = 5
_FEWEST_WORDS = 5
_MOST_POSTS_READ = 20_000


def seed_warnings(corpus: Corpus, accounts: Accounts, seeds: Seeds, camp: np.ndarray) -> Iterator[str]:
    for sign, own, other in ((1, seeds.pro, seeds.anti), (-1, seeds.anti, seeds.pro)):
        opponents = other.users(corpus) | (camp == -sign)
        is_rare = own.users(corpus).sum() < RARE_BELOW
        for name in own.names:
            users = corpus.authors_of(posts_with_seed(name, corpus, accounts))
            shared = (users & opponents).sum()
            if is_rare:
                authors = counted(users.sum(), "author")
                yield f"{shown(name)} is rare: it has only {authors}. Add a commoner seed to its side."
            elif shared > _SHARED_ABOVE * users.sum():
                yield (
                    f"{shown(name)} is used by both camps: {shared:,} of its {users.sum():,} authors use the other "
                    "side's seeds or are on that side. A more partisan seed would be safer."
                )
        yield from _copied_text(corpus, own)


def _copied_text(corpus: Corpus, side: Side) -> Iterator[str]:
    """The note does not quote the text, since notes leave with a run under pseudonyms."""
    posts = np.flatnonzero(side.posts)
    posts = posts[:: len(posts) // _MOST_POSTS_READ + 1]
    texts = corpus.posts.text.iloc[posts].map(without_marks).to_numpy()
    written = pd.DataFrame({"text": texts, "author": corpus.author_of_post[posts]})
    sentences = written[written.text.str.split().str.len() >= _FEWEST_WORDS]
    copiers = sentences.groupby("text").author.nunique().to_numpy().max(initial=0)
    share = copiers / written.author.nunique()
    if copiers >= _FEWEST_COPIERS and share > _COPIED_ABOVE:
        yield (
            f"{share:.0%} of the authors with a seed on the side of {shown(side.names[0])} posted one and the same "
            "text. Its copies count for less than different texts do. You can leave copied texts out."
        )
