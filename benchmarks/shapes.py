"""Shapes that real data has and the tidy synthetic world lacks. Each changes one thing about a world's tables."""

from collections.abc import Callable

import numpy as np
import pandas as pd

Tables = dict[str, pd.DataFrame]

_RARE_WORDS = 1_000_000
_RARE_WORDS_A_POST = 8
_VIRAL_POSTS = 50
_VIRAL_SHARE = 0.9
_BOT_SHARE = 0.4
_HASHTAGS = 200_000
_TOPICS = 50_000
_LETTERS = 5


def _words(numbers: np.ndarray) -> pd.Series:
    """A different word of plain letters for each number."""
    digits = numbers[:, None] // 26 ** np.arange(_LETTERS) % 26
    return "q" + pd.Series((digits + ord("a")).astype(np.uint8).view(f"S{_LETTERS}").ravel().astype(str))


def _zipf(rng: np.random.Generator, distinct: int, size: int) -> np.ndarray:
    return (distinct ** rng.random(size)).astype(int) - 1


def _each_at_least_once(rng: np.random.Generator, distinct: int, size: int) -> np.ndarray:
    return rng.permutation(np.append(np.arange(distinct), _zipf(rng, distinct, size))[:size])


def large_vocabulary(tables: Tables, rng: np.random.Generator) -> Tables:
    posts = tables["posts"].copy()
    for _ in range(_RARE_WORDS_A_POST):
        posts["text"] += " " + _words(_zipf(rng, _RARE_WORDS, len(posts)))
    return {"posts": posts}


def viral_reposts(tables: Tables, rng: np.random.Generator) -> Tables:
    posts = tables["posts"].copy()
    viral = posts[posts.repost_of_author_id.isna()].sample(_VIRAL_POSTS, random_state=rng)
    is_repost = (rng.random(len(posts)) < _VIRAL_SHARE) & ~posts.index.isin(viral.index)
    originals = viral.iloc[_zipf(rng, _VIRAL_POSTS, is_repost.sum())]
    posts.loc[is_repost, ["text", "repost_of_author_id"]] = originals[["text", "author_id"]].to_numpy()
    return {"posts": posts}


def one_bot(tables: Tables, rng: np.random.Generator) -> Tables:
    posts = tables["posts"]
    return {"posts": posts.assign(author_id=posts.author_id.mask(rng.random(len(posts)) < _BOT_SHARE, "bot"))}


def many_hashtags(tables: Tables, rng: np.random.Generator) -> Tables:
    posts = tables["posts"]
    return {"posts": posts.assign(text=posts.text + " #" + _words(_each_at_least_once(rng, _HASHTAGS, len(posts))))}


def many_topics(tables: Tables, rng: np.random.Generator) -> Tables:
    listings = tables["listings"]
    own_list, lists = listings.list_id.factorize()
    added = _words(_each_at_least_once(rng, _TOPICS, len(lists))).array.take(own_list)
    return {"listings": listings.assign(list_name=listings.list_name + ", " + added)}


def member_on_every_list(tables: Tables, rng: np.random.Generator) -> Tables:
    listings = tables["listings"]
    star = listings.drop_duplicates("list_id").assign(member_id=rng.choice(listings.member_id.to_numpy()))
    return {"listings": pd.concat([listings, star])}


SHAPES: dict[str, Callable[[Tables, np.random.Generator], Tables]] = {
    "vocabulary": large_vocabulary,
    "viral": viral_reposts,
    "bot": one_bot,
    "hashtags": many_hashtags,
    "topics": many_topics,
    "star": member_on_every_list,
}
"""Each gives the tables that it changes."""
