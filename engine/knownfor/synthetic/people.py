"""The fictional accounts, and how they choose whom to list and follow."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from knownfor.geo.cities import cities
from knownfor.synthetic.draws import draw_in_groups, pick, shares
from knownfor.synthetic.vocabulary import ADJECTIVES, CITIES, EVERYDAY_NOUNS, FIELDS

NICHES = 4
_CITY_NAMES = [name for name, _, _ in CITIES]
_LOCAL = np.array([field.local for field in FIELDS])


@dataclass(frozen=True)
class People:
    """The hidden traits behind the tables. Experts come first, and only they have fame."""

    ids: pd.Index
    city: np.ndarray
    field: np.ndarray
    niche: np.ndarray
    fame: np.ndarray

    def __len__(self) -> int:
        return len(self.ids)

    def choose_experts(self, rng: np.random.Generator, chooser: np.ndarray, field: np.ndarray) -> np.ndarray:
        """An expert for each chooser: a neighbour as often as the field is local, else someone famous; or -1."""
        experts = len(self.fame)
        own_field, by_city = self.field[:experts], self.field[:experts] * len(CITIES) + self.city[:experts]
        near = draw_in_groups(rng, by_city, np.sqrt(self.fame), field * len(CITIES) + self.city[chooser])
        niche = np.where(rng.random(len(chooser)) < 0.7, self.niche[chooser], rng.integers(NICHES, size=len(chooser)))
        famous = draw_in_groups(rng, own_field * NICHES + self.niche[:experts], self.fame, field * NICHES + niche)
        return np.where((rng.random(len(chooser)) < _LOCAL[field]) & (near >= 0), near, famous)


def make_people(rng: np.random.Generator, count: int) -> People:
    experts = max(count * 2 // 5, 1)
    city = rng.choice(len(CITIES), count, p=shares([size for _, _, size in CITIES]))
    field = rng.choice(len(FIELDS), count, p=shares([field.share for field in FIELDS]))
    fame = np.minimum(1 + rng.pareto(1.1, experts), experts / 10 + 1)
    moved = np.flatnonzero(rng.random(experts) < 0.6 * (1 - _LOCAL[field[:experts]]) * (1 - 1 / fame))
    city[moved] = pd.Index(_CITY_NAMES).get_indexer(pick(rng, [field.hubs for field in FIELDS], field[moved]))
    ids = "u" + pd.Index(rng.permutation(count) + 10 ** len(str(count))).astype("str")
    return People(ids, city, field, rng.integers(NICHES, size=count), fame)


def accounts_table(rng: np.random.Generator, people: People) -> pd.DataFrame:
    count, expert = len(people), np.arange(len(people)) < len(people.fame)
    adjective = pick(rng, [ADJECTIVES], np.zeros(count, int))
    noun = pick(rng, [*(field.nouns for field in FIELDS), EVERYDAY_NOUNS], np.where(expert, people.field, len(FIELDS)))
    handle = pd.Series(adjective + pick(rng, [("_", "")], np.zeros(count, int)) + noun)
    namesake = handle.groupby(handle).cumcount()
    niches = pd.Index([f"{niche.title()} and other {field.name}" for field in FIELDS for niche in field.niches])

    towns = cities().drop_duplicates(["name", "country"]).set_index(["name", "country"])
    home = towns.loc[[(name, country) for name, country, _ in CITIES]].iloc[people.city]
    # Most live in town, and a few far out.
    scatter = rng.normal(size=(2, count)) * np.where(rng.random(count) < 0.85, 0.04, 0.16)
    located = rng.random(count) < np.where(expert, 0.92, 0.85)
    return pd.DataFrame(
        {
            "account_id": people.ids,
            "handle": handle + (namesake + 1).astype("str").where(namesake > 0, ""),
            "name": (adjective + " " + noun).str.title(),
            "description": niches.take(people.field * NICHES + people.niche).where(expert),
            "latitude": np.where(located, home.latitude + scatter[0], np.nan).round(3),
            "longitude": np.where(located, home.longitude + scatter[1], np.nan).round(3),
            "location": pd.Index(home.label).where(located),
        }
    ).sort_values("account_id", ignore_index=True)


def make_listings(rng: np.random.Generator, people: People, target: int) -> pd.DataFrame:
    """About `target` listings, with accounts as positions."""
    lists = max(target // 8, 1)
    keenness = rng.lognormal(0, 0.6, len(people)) * (rng.random(len(people)) < 0.6) + 1e-9
    curator = np.sort(rng.choice(len(people), lists, p=shares(keenness)))
    other_field = rng.choice(len(FIELDS), lists, p=shares([field.share for field in FIELDS]))
    field = np.where(rng.random(lists) < 0.6, people.field[curator], other_field)
    spellings = [
        [name.format(city=city.replace("New York City", "NYC"), niche=niche) for name in field.list_names]
        for field in FIELDS
        for niche in field.niches
        for city in _CITY_NAMES
    ]
    name = pick(rng, spellings, (field * NICHES + people.niche[curator]) * len(CITIES) + people.city[curator])

    of_list = np.repeat(np.arange(lists), 2 + rng.lognormal(1.85, 0.7, lists).astype(int))
    member = people.choose_experts(rng, curator[of_list], field[of_list])
    table = pd.DataFrame({"list": of_list, "curator": curator[of_list], "member": member})
    table = table[(member >= 0) & (member != table.curator)].drop_duplicates(["list", "member"], ignore_index=True)
    return table.assign(list_name=name.take(table["list"]))


def make_follows(rng: np.random.Generator, people: People, listings: pd.DataFrame) -> pd.DataFrame:
    """Curators follow some of their members, everyone follows experts in their field, and neighbours one another."""
    everyone = np.arange(len(people))
    fans, neighbours = np.repeat(everyone, 3), np.repeat(everyone, 2)
    kept = listings[rng.random(len(listings)) < 0.35]
    group = people.city * len(FIELDS) + people.field
    follower = np.concatenate([kept.curator, fans, neighbours])
    followee = np.concatenate(
        [
            kept.member,
            people.choose_experts(rng, fans, people.field[fans]),
            draw_in_groups(rng, group, np.ones(len(people)), group[neighbours]),
        ]
    )
    table = pd.DataFrame({"follower": follower, "followee": followee})
    return table[(followee >= 0) & (followee != follower)].drop_duplicates()
