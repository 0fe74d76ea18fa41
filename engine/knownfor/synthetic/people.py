"""The fictional accounts, and how they choose an expert.

The order of the random draws decides the sample, so changing it changes every table in `sample_data/`.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from knownfor.geo.cities import cities
from knownfor.synthetic.draws import draw_in_groups, pick, shares
from knownfor.synthetic.vocabulary import ADJECTIVES, CITIES, EVERYDAY_NOUNS, FIELDS

NICHES = 4
"""In each field."""
CITY_NAMES = [name for name, _, _ in CITIES]
_LOCAL_SHARE = np.array([field.local for field in FIELDS])
"""For each field, how often its people choose an expert in their own city."""
_OWN_NICHE_SHARE = 0.7
_FAME_PARETO_SHAPE = 1.1
_HUB_PULL = 0.6
"""The chance that a very famous expert, in a field that is not local at all, lives in one of the field's hubs."""
_IN_TOWN_SHARE = 0.85
_TOWN_DEGREES = 0.04
_OUTSKIRTS_DEGREES = 0.16
_LOCATED_SHARE_OF_EXPERTS = 0.92
_LOCATED_SHARE_OF_OTHERS = 0.85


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

    @property
    def is_expert(self) -> np.ndarray:
        return np.arange(len(self)) < len(self.fame)

    def choose_experts(self, rng: np.random.Generator, chooser: np.ndarray, field: np.ndarray) -> np.ndarray:
        """An expert in the field for each chooser, or -1.

        As often as the field is local, it is somebody in the chooser's city. Otherwise fame decides, within a niche.
        """
        by_city = field_and_city(self.field, self.city)[self.is_expert]
        neighbour = draw_in_groups(rng, by_city, np.sqrt(self.fame), field_and_city(field, self.city[chooser]))

        keeps_to_niche = rng.random(len(chooser)) < _OWN_NICHE_SHARE
        niche = np.where(keeps_to_niche, self.niche[chooser], rng.integers(NICHES, size=len(chooser)))
        by_niche = field_and_niche(self.field, self.niche)[self.is_expert]
        famous = draw_in_groups(rng, by_niche, self.fame, field_and_niche(field, niche))

        looks_nearby = rng.random(len(chooser)) < _LOCAL_SHARE[field]
        return np.where(looks_nearby & (neighbour >= 0), neighbour, famous)


def field_and_city(field: np.ndarray, city: np.ndarray) -> np.ndarray:
    """One number for each pair."""
    return field * len(CITIES) + city


def field_and_niche(field: np.ndarray, niche: np.ndarray) -> np.ndarray:
    """One number for each pair."""
    return field * NICHES + niche


def draw_fields(rng: np.random.Generator, count: int) -> np.ndarray:
    return rng.choice(len(FIELDS), count, p=shares([field.share for field in FIELDS]))


def make_people(rng: np.random.Generator, count: int) -> People:
    """Two in five are experts."""
    experts = max(count * 2 // 5, 1)
    city = rng.choice(len(CITIES), count, p=shares([size for _, _, size in CITIES]))
    field = draw_fields(rng, count)
    greatest_fame = experts / 10 + 1
    fame = np.minimum(1 + rng.pareto(_FAME_PARETO_SHAPE, experts), greatest_fame)

    chance_of_moving = _HUB_PULL * (1 - _LOCAL_SHARE[field[:experts]]) * (1 - 1 / fame)
    moved = np.flatnonzero(rng.random(experts) < chance_of_moving)
    hubs = pick(rng, [field.hubs for field in FIELDS], field[moved])
    city[moved] = pd.Index(CITY_NAMES).get_indexer(hubs)

    # The ids are shuffled and of one length, so that they tell nothing of who is an expert.
    numbers = rng.permutation(count) + 10 ** len(str(count))
    ids = "u" + pd.Index(numbers).astype("str")
    return People(ids, city, field, rng.integers(NICHES, size=count), fame)


def accounts_table(rng: np.random.Generator, people: People) -> pd.DataFrame:
    names = _names(rng, people)
    places = _places(rng, people)
    descriptions = pd.Index([f"{niche.title()} and other {field.name}" for field in FIELDS for niche in field.niches])
    description = descriptions.take(field_and_niche(people.field, people.niche)).where(people.is_expert)
    table = pd.DataFrame({"account_id": people.ids, **names, "description": description, **places})
    return table.sort_values("account_id", ignore_index=True)


def _names(rng: np.random.Generator, people: People) -> pd.DataFrame:
    """An adjective and a noun. An expert's noun belongs to their field."""
    only_row = np.zeros(len(people), int)
    adjective = pick(rng, [ADJECTIVES], only_row)
    nouns = [*(field.nouns for field in FIELDS), EVERYDAY_NOUNS]
    noun = pick(rng, nouns, np.where(people.is_expert, people.field, len(FIELDS)))
    separator = pick(rng, [("_", "")], only_row)
    handle = pd.Series(adjective + separator + noun)
    earlier_namesakes = handle.groupby(handle).cumcount()
    number = (earlier_namesakes + 1).astype("str").where(earlier_namesakes > 0, "")
    return pd.DataFrame({"handle": handle + number, "name": (adjective + " " + noun).str.title()})


def _places(rng: np.random.Generator, people: People) -> pd.DataFrame:
    """Most live in town and a few far out. Some do not say where."""
    count = len(people)
    towns = cities().drop_duplicates(["name", "country"]).set_index(["name", "country"])
    home = towns.loc[[(name, country) for name, country, _ in CITIES]].iloc[people.city]
    north, east = rng.normal(size=(2, count))
    degrees = np.where(rng.random(count) < _IN_TOWN_SHARE, _TOWN_DEGREES, _OUTSKIRTS_DEGREES)
    located = rng.random(count) < np.where(people.is_expert, _LOCATED_SHARE_OF_EXPERTS, _LOCATED_SHARE_OF_OTHERS)
    return pd.DataFrame(
        {
            "latitude": np.where(located, home.latitude + north * degrees, np.nan).round(3),
            "longitude": np.where(located, home.longitude + east * degrees, np.nan).round(3),
            "location": pd.Index(home.label).where(located),
        }
    )
