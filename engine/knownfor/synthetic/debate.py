"""The fictional posts: a year-long debate in which hashtags rise and fade, and experts' everyday remarks."""

import numpy as np
import pandas as pd

from knownfor.synthetic import vocabulary as words
from knownfor.synthetic.draws import draw_in_groups, pick, shares
from knownfor.synthetic.people import NICHES, People
from knownfor.synthetic.vocabulary import CAMPS, CITIES, FIELDS

_START, _DAYS = np.datetime64("2024-01-01T00:00:00"), 366
_SARCASM = 0.025


def make_posts(rng: np.random.Generator, people: People, count: int) -> tuple[pd.DataFrame, pd.Series]:
    """The posts, with accounts as positions, and the true stance of everyone who joined the debate."""
    city_leaning = rng.uniform(0.35, 0.85, len(CITIES))
    camp = (rng.random(len(people)) > city_leaning[people.city]).astype(int)
    debate = _debate(rng, camp, count - count // 12)
    remarks = _remarks(rng, people, count // 12)
    posts = pd.concat([debate, remarks], ignore_index=True)
    seconds = (posts.pop("day").clip(0, _DAYS - 1e-3) * 86_400).astype("timedelta64[s]")
    posts["created_at"] = _START + seconds
    debaters = np.unique(debate.author)
    stances = pd.Series(np.array([camp.stance for camp in CAMPS])[camp[debaters]], debaters)
    return posts.sort_values("created_at", kind="stable", ignore_index=True), stances


def _debate(rng: np.random.Generator, camp: np.ndarray, count: int) -> pd.DataFrame:
    """Most authors are quiet, a few write much, and reposts mostly stay within a camp."""
    zeal = np.minimum(0.2 + rng.pareto(1.4, len(camp)), 60)
    author = rng.choice(len(camp), count, p=shares(zeal))
    originals = max(count * 7 // 10, min(count, 1))
    side = camp[author[:originals]]

    hashtags = [(name, weight, peak, at) for at, camp in enumerate(CAMPS) for name, weight, peak in camp.hashtags]
    names, weights, peaks, sides = (np.array(column) for column in zip(*hashtags, strict=True))
    flares = np.array([peak is not None for peak in peaks])
    # A sarcastic author borrows the other side's hashtag, which makes them a false anchor.
    borrowed = np.where(rng.random(originals) < _SARCASM, 1 - side, side)
    hashtag = draw_in_groups(rng, sides, np.where(flares, weights / 10, weights), borrowed)
    flare_day = np.where(flares, peaks, 0).astype(float)[hashtag] + rng.gamma(2, 5, originals) - 5
    day = np.where(flares[hashtag], flare_day, rng.uniform(0, _DAYS, originals))

    def phrase(own: list[tuple[str, ...]], shared: tuple[str, ...], plain: float) -> pd.Index:
        return pick(rng, [*own, shared], np.where(rng.random(originals) < plain, len(CAMPS), side))

    anyone = np.zeros(originals, int)
    text = (
        pick(rng, [words.OPENERS], anyone)
        + phrase([camp.subjects for camp in CAMPS], words.SHARED_SUBJECTS, 0.5)
        + " "
        + phrase([camp.claims for camp in CAMPS], words.SHARED_CLAIMS, 0.2)
        + "."
        + pick(rng, [words.CLOSERS], anyone)
        + (" #" + pd.Index(names).take(hashtag)).where(rng.random(originals) < 0.5, "")
        + (" #" + pick(rng, [words.SHARED_HASHTAGS], anyone)).where(rng.random(originals) < 0.15, "")
    )

    reposter = author[originals:]
    wanted = np.where(rng.random(len(reposter)) < 0.04, 1 - camp[reposter], camp[reposter])
    original = draw_in_groups(rng, side, zeal[author[:originals]], wanted)
    found = (original >= 0) & (author[original] != reposter)
    original = original[found]
    return pd.DataFrame(
        {
            "author": np.concatenate([author[:originals], reposter[found]]),
            "text": text.append(text.take(original)),
            "day": np.concatenate([day, day[original] + rng.exponential(0.5, len(original))]),
            "repost_of": np.concatenate([np.full(originals, -1), author[original]]),
        }
    )


def _remarks(rng: np.random.Generator, people: People, count: int) -> pd.DataFrame:
    author = rng.choice(len(people.fame), count, p=shares(np.sqrt(people.fame)))
    remarks = [[remark.format(niche=niche) for remark in field.remarks] for field in FIELDS for niche in field.niches]
    text = pick(rng, remarks, people.field[author] * NICHES + people.niche[author])
    return pd.DataFrame({"author": author, "text": text, "day": rng.uniform(0, _DAYS, count), "repost_of": -1})
