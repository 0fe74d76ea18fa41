"""Whom the fictional people list and follow. Accounts are positions in `People`."""

import numpy as np
import pandas as pd

from knownfor.synthetic.draws import draw_in_groups, pick, shares
from knownfor.synthetic.people import CITY_NAMES, People, draw_fields, field_and_niche
from knownfor.synthetic.vocabulary import CITIES, FIELDS

_LISTINGS_A_LIST = 8
_CURATOR_SHARE = 0.6
_KEENNESS_LOG_SD = 0.6
_OWN_FIELD_SHARE = 0.6
"""How many lists are about their curator's own field."""
_SHORTEST_LIST = 2
_LIST_LENGTH_LOG_MEAN = 1.85
_LIST_LENGTH_LOG_SD = 0.7
_FOLLOWED_SHARE_OF_MEMBERS = 0.35
_EXPERTS_FOLLOWED = 3
_NEIGHBOURS_FOLLOWED = 2


def make_listings(rng: np.random.Generator, people: People, target: int) -> pd.DataFrame:
    """About `target` listings."""
    lists = max(target // _LISTINGS_A_LIST, 1)
    curator = _draw_curators(rng, people, lists)
    any_field = draw_fields(rng, lists)
    field = np.where(rng.random(lists) < _OWN_FIELD_SHARE, people.field[curator], any_field)
    name = _list_names(rng, field, people.niche[curator], people.city[curator])

    lengths = _SHORTEST_LIST + rng.lognormal(_LIST_LENGTH_LOG_MEAN, _LIST_LENGTH_LOG_SD, lists).astype(int)
    of_list = np.repeat(np.arange(lists), lengths)
    member = people.choose_experts(rng, curator[of_list], field[of_list])
    table = pd.DataFrame({"list": of_list, "curator": curator[of_list], "member": member})
    table = table[(member >= 0) & (member != table.curator)].drop_duplicates(["list", "member"], ignore_index=True)
    return table.assign(list_name=name.take(table["list"]))


def _draw_curators(rng: np.random.Generator, people: People, lists: int) -> np.ndarray:
    """One for each list. Some people make none, and a few make many."""
    keenness = rng.lognormal(0, _KEENNESS_LOG_SD, len(people))
    makes_lists = rng.random(len(people)) < _CURATOR_SHARE
    weights = np.where(makes_lists, keenness, 0) + 1e-9  # In a tiny world they could otherwise all be 0.
    return np.sort(rng.choice(len(people), lists, p=shares(weights)))


def _list_names(rng: np.random.Generator, field: np.ndarray, niche: np.ndarray, city: np.ndarray) -> pd.Index:
    spellings = []
    for own in FIELDS:
        for niche_name in own.niches:
            for city_name in CITY_NAMES:
                short_name = city_name.replace("New York City", "NYC")
                spellings.append([name.format(city=short_name, niche=niche_name) for name in own.list_names])
    return pick(rng, spellings, field_and_niche(field, niche) * len(CITIES) + city)


def make_follows(rng: np.random.Generator, people: People, listings: pd.DataFrame) -> pd.DataFrame:
    """Curators follow some of their members. Everyone follows experts in their field, and neighbours in it."""
    everyone = np.arange(len(people))
    followed_members = listings[rng.random(len(listings)) < _FOLLOWED_SHARE_OF_MEMBERS]

    fans = np.repeat(everyone, _EXPERTS_FOLLOWED)
    experts = people.choose_experts(rng, fans, people.field[fans])

    residents = np.repeat(everyone, _NEIGHBOURS_FOLLOWED)
    city_and_field = people.city * len(FIELDS) + people.field
    neighbours = draw_in_groups(rng, city_and_field, np.ones(len(people)), city_and_field[residents])

    follower = np.concatenate([followed_members.curator, fans, residents])
    followee = np.concatenate([followed_members.member, experts, neighbours])
    table = pd.DataFrame({"follower": follower, "followee": followee})
    return table[(followee >= 0) & (followee != follower)].drop_duplicates()
