"""Which posts have a side's seeds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from knownfor.core.errors import InputError
from knownfor.data.accounts import Accounts
from knownfor.data.labels import SeedNames
from knownfor.features.communities import Communities
from knownfor.features.corpus import Corpus
from knownfor.tasks.biaswatch.seeds.hashtags import find_hashtags
from knownfor.text.grammar import link_domain, links_in
from knownfor.text.seeds import COMMUNITY, kind_of, shown
from knownfor.text.tokens import tokens_of


@dataclass(frozen=True)
class Side:
    names: tuple[str, ...]
    posts: np.ndarray
    """Marks the posts that have one of its seeds."""
    hashtags: np.ndarray
    """The seeds that are hashtags, as positions among the corpus's."""

    def users(self, corpus: Corpus) -> np.ndarray:
        return corpus.authors_of(self.posts)

    def with_hashtags(self, corpus: Corpus, more: np.ndarray) -> "Side":
        return replace(self, posts=self.posts | corpus.posts_with(more), hashtags=np.concatenate([self.hashtags, more]))


@dataclass(frozen=True)
class Seeds:
    pro: Side
    anti: Side

    @classmethod
    def find(cls, names: SeedNames, corpus: Corpus, accounts: Accounts) -> "Seeds":
        return cls(_find_side(names.pro, corpus, accounts), _find_side(names.anti, corpus, accounts))

    @property
    def hashtags(self) -> np.ndarray:
        return np.concatenate([self.pro.hashtags, self.anti.hashtags])

    def swapped(self) -> "Seeds":
        return Seeds(self.anti, self.pro)

    def anchors(self, corpus: Corpus) -> np.ndarray:
        """1 or -1 for an author who used that side's seeds and none of the other's, and 0 for the rest."""
        return self.pro.users(corpus).astype(np.int8) - self.anti.users(corpus)

    def need_anchors(self, corpus: Corpus) -> None:
        anchors = self.anchors(corpus)
        for sign, own, other in ((1, self.pro, self.anti), (-1, self.anti, self.pro)):
            if sign not in anchors:
                raise InputError(
                    f"Everyone who used {shown(own.names[0])} also used a seed on the side of {shown(other.names[0])}, "
                    "so nobody stands for that side alone. Choose seeds that the two camps do not share."
                )


def posts_with_seed(seed: str, corpus: Corpus, accounts: Accounts) -> np.ndarray:
    """An account's posts are its own and the reposts of them. Mentions do not count, as people name their opponents."""
    match kind_of(seed):
        case "hashtag":
            return corpus.posts_with(find_hashtags(corpus, [seed]))
        case "account":
            account = accounts.find(seed)
            found = (corpus.posts.author == account) | (corpus.posts.repost_of == account)
            lack = f"is by {seed}, or reposts that account"
        case "community":
            assert corpus.whole is not None
            found = Communities(corpus.whole).around(seed.removeprefix(COMMUNITY))[corpus.posts.author]
            lack = f"is by a member of {seed}"
        case "phrase":
            found = _with_phrase(corpus, seed.strip('"'))
            lack = f"has the words {seed}"
        case "domain":
            found = _linking_to(corpus, seed)
            if seed in corpus.hashtags:  # On Bluesky, #node.js is one hashtag.
                found |= corpus.posts_with(find_hashtags(corpus, [seed]))
            lack = f"links to {seed}. A shortened link does not show where it leads"
    if not found.any():
        raise InputError(f"None of the {len(corpus.posts):,} chosen posts {lack}.")
    return found


def _find_side(names: Sequence[str], corpus: Corpus, accounts: Accounts) -> Side:
    posts = np.any([posts_with_seed(name, corpus, accounts) for name in names], axis=0)
    hashtags = find_hashtags(corpus, [name for name in names if kind_of(name) == "hashtag" or name in corpus.hashtags])
    return Side(tuple(names), posts, hashtags)


def _with_phrase(corpus: Corpus, phrase: str) -> np.ndarray:
    """Whole words in this order, whatever their letter case and the punctuation between them."""
    tokens = corpus.tokens
    wanted = tokens.vocabulary.get_indexer(tokens_of(phrase))
    found = np.zeros(len(corpus.posts), bool)
    if not len(wanted) or (wanted < 0).any():
        return found
    first = np.flatnonzero(tokens.token == wanted[0])
    post = np.searchsorted(tokens.starts, first, "right") - 1
    matches = first + len(wanted) <= tokens.starts[post + 1]
    for offset, token in enumerate(wanted):
        matches[matches] = tokens.token[first[matches] + offset] == token
    found[post[matches]] = True
    return found


def _linking_to(corpus: Corpus, domain: str) -> np.ndarray:
    """Links to the domain itself, or to any below it."""

    def links_there(text: str) -> bool:
        return any(f".{link_domain(link)}".endswith(f".{domain}") for link in links_in(text))

    texts = corpus.posts.text
    found = texts.str.contains(domain, case=False, regex=False).to_numpy(bool, copy=True)
    found[found] = [links_there(text) for text in texts[found]]
    return found
