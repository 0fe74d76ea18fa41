"""The fictional posts: a year-long debate with its bystanders, and experts' everyday remarks."""

import numpy as np
import pandas as pd

from knownfor.synthetic import vocabulary as words
from knownfor.synthetic.draws import draw_in_groups, pick, shares
from knownfor.synthetic.people import NICHES, People
from knownfor.synthetic.vocabulary import CAMPS, CITIES, FIELDS

_START = np.datetime64("2024-01-01T00:00:00")
_DAYS = 366
_SECONDS_A_DAY = 86_400
_BYSTANDERS = 0.2
"""The share of accounts that are in neither camp."""
_POSTS_FOR_EACH_REMARK = 12
_POSTS_FOR_EACH_NEWS_ITEM = 10
_ORIGINALS = 0.7
_SARCASM = 0.025
"""The share of posts that borrow the other side's hashtag."""
_REPOSTS_ACROSS = 0.04
_NOT_A_REPOST = -1


def make_posts(rng: np.random.Generator, people: People, count: int) -> tuple[pd.DataFrame, pd.Series]:
    """The posts, with accounts as positions, and every author's true stance: 0 for one who never joined the debate."""
    city_leaning = rng.uniform(0.35, 0.85, len(CITIES))
    camp = (rng.random(len(people)) > city_leaning[people.city]).astype(int)
    is_bystander = rng.permutation(len(people)) < _BYSTANDERS * len(people)
    remarks = _remarks(rng, people, count // _POSTS_FOR_EACH_REMARK)
    news = _news(rng, np.flatnonzero(is_bystander), count // _POSTS_FOR_EACH_NEWS_ITEM)
    debate = _debate(rng, camp, ~is_bystander, count - len(remarks) - len(news))

    posts = pd.concat([debate, news, remarks], ignore_index=True)
    seconds = (posts.pop("day").clip(0, _DAYS - 1e-3) * _SECONDS_A_DAY).astype("timedelta64[s]")
    posts["created_at"] = _START + seconds
    authors = np.unique(posts.author)
    stance_of_camp = np.array([own.stance for own in CAMPS])
    stances = pd.Series(np.where(np.isin(authors, debate.author), stance_of_camp[camp[authors]], 0), authors)
    return posts.sort_values("created_at", kind="stable", ignore_index=True), stances


def _debate(rng: np.random.Generator, camp: np.ndarray, takes_part: np.ndarray, count: int) -> pd.DataFrame:
    """Most authors are quiet, a few write much, and reposts mostly stay within a camp."""
    zeal = np.minimum(0.2 + rng.pareto(1.4, len(camp)), 60) * takes_part
    everyone = rng.choice(len(camp), count, p=shares(zeal))
    author, reposter = np.split(everyone, [max(int(count * _ORIGINALS), 1)])
    hashtag, day = _hashtags_and_days(rng, camp[author])
    text = _opinions(rng, camp[author], hashtag)

    crosses = rng.random(len(reposter)) < _REPOSTS_ACROSS
    original = draw_in_groups(rng, camp[author], zeal[author], np.where(crosses, 1 - camp[reposter], camp[reposter]))
    found = (original >= 0) & (author[original] != reposter)
    original = original[found]
    return pd.DataFrame(
        {
            "author": np.concatenate([author, reposter[found]]),
            "text": text.append(text.take(original)),
            "day": np.concatenate([day, day[original] + rng.exponential(0.5, len(original))]),
            "repost_of": np.concatenate([np.full(len(author), _NOT_A_REPOST), author[original]]),
        }
    )


def _hashtags_and_days(rng: np.random.Generator, camp: np.ndarray) -> tuple[pd.Index, np.ndarray]:
    """A post with a hashtag that flares up is dated near its peak, and any other on any day."""
    hashtags = [(name, weight, peak, at) for at, own in enumerate(CAMPS) for name, weight, peak in own.hashtags]
    names, weights, peaks, camps = (np.array(column) for column in zip(*hashtags, strict=True))
    flares = np.array([peak is not None for peak in peaks])
    borrowed_from = np.where(rng.random(len(camp)) < _SARCASM, 1 - camp, camp)
    hashtag = draw_in_groups(rng, camps, np.where(flares, weights / 10, weights), borrowed_from)
    near_peak = np.where(flares, peaks, 0).astype(float)[hashtag] + rng.gamma(2, 5, len(camp)) - 5
    return pd.Index(names).take(hashtag), np.where(flares[hashtag], near_peak, rng.uniform(0, _DAYS, len(camp)))


def _opinions(rng: np.random.Generator, camp: np.ndarray, hashtag: pd.Index) -> pd.Index:
    def phrase(own: list[tuple[str, ...]], shared: tuple[str, ...], shared_chance: float) -> pd.Index:
        return pick(rng, [*own, shared], np.where(rng.random(len(camp)) < shared_chance, len(CAMPS), camp))

    opener = _any_of(rng, words.OPENERS, len(camp))
    subject = phrase([own.subjects for own in CAMPS], words.SHARED_SUBJECTS, 0.5)
    claim = phrase([own.claims for own in CAMPS], words.SHARED_CLAIMS, 0.2)
    closer = _any_of(rng, words.CLOSERS, len(camp))
    tags = _sometimes(rng, hashtag, 0.5) + _sometimes(rng, _any_of(rng, words.SHARED_HASHTAGS, len(camp)), 0.15)
    return opener + subject + " " + claim + "." + closer + tags


def _news(rng: np.random.Generator, bystanders: np.ndarray, count: int) -> pd.DataFrame:
    text = _any_of(rng, words.NEWS_OPENERS, count) + _any_of(rng, words.NEWS, count) + "."
    text += _sometimes(rng, _any_of(rng, words.SHARED_HASHTAGS, count), 0.4)
    return _on_any_day(rng, rng.choice(bystanders, count), text)


def _remarks(rng: np.random.Generator, people: People, count: int) -> pd.DataFrame:
    author = rng.choice(len(people.fame), count, p=shares(np.sqrt(people.fame)))
    remarks = [[remark.format(niche=niche) for remark in field.remarks] for field in FIELDS for niche in field.niches]
    return _on_any_day(rng, author, pick(rng, remarks, people.field[author] * NICHES + people.niche[author]))


def _on_any_day(rng: np.random.Generator, author: np.ndarray, text: pd.Index) -> pd.DataFrame:
    day = rng.uniform(0, _DAYS, len(author))
    return pd.DataFrame({"author": author, "text": text, "day": day, "repost_of": _NOT_A_REPOST})


def _any_of(rng: np.random.Generator, texts: tuple[str, ...], count: int) -> pd.Index:
    return pick(rng, [texts], np.zeros(count, int))


def _sometimes(rng: np.random.Generator, hashtags: pd.Index, chance: float) -> pd.Index:
    return (" #" + hashtags).where(rng.random(len(hashtags)) < chance, "")
