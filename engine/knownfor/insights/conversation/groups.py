"""The communities beside the chosen posts: who leads each, what it talks about, and a picture of them all."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from knownfor.core.errors import InputError
from knownfor.core.wording import counted
from knownfor.features.communities import Communities
from knownfor.features.modularity import membership, ties_between
from knownfor.insights.conversation.discs import pack_discs, sunflower
from knownfor.insights.conversation.themes import Themes
from knownfor.insights.conversation.voices import Voices
from knownfor.tasks.biaswatch.sides import SIDE_NAMES, side_names
from knownfor.text.languages import UNKNOWN, languages_of

MOST_DRAWN = 12
_MOST_DOTS = 1500
_NAMED = 3
_POSTS_FOR_LANGUAGES = 60
_LEAST_LANGUAGE_SHARE = 0.1
_LEAST_THEME_SHARE = 0.05
_LEAST_TIE_SHARE = 0.02


class Picture(NamedTuple):
    discs: pd.DataFrame
    """Rows of `Groups.table`, each at `x` and `y` with a `radius`. Its area shows its accounts."""
    dots: pd.DataFrame
    """Some of each community's members, with its leading accounts in the middle and a fair sample around them."""
    bands: pd.DataFrame
    """The `ties` between the discs in rows `first` and `second`."""


@dataclass(frozen=True)
class Groups:
    """Communities are numbered from 1, by size. Their posts, themes and sides are those of the chosen posts."""

    voices: Voices
    themes: Themes

    @cached_property
    def communities(self) -> Communities:
        return Communities(self.voices.data)

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row a community. `inside` is the share of its ties that stay within it, and `leader` is an id."""
        community = self.communities.of_account
        size = int(community.max(initial=-1)) + 1
        members = self.members().groupby("community")
        ties = self._ties
        table = pd.DataFrame({"community": np.arange(size) + 1, "accounts": members.size().to_numpy()})
        table["authors"] = membership(community[self.voices.corpus.authors], size).sum(axis=1).astype(int)
        table["posts"] = np.bincount(self._of_post + 1, minlength=size + 1)[1:]
        table["inside"] = ties.diagonal() / np.maximum(ties.sum(axis=1), 1)
        if self.voices.has_sides:
            sides = pd.crosstab(members.obj.community, members.obj.side)
            table[list(SIDE_NAMES)] = sides.reindex(table.community, columns=SIDE_NAMES, fill_value=0).to_numpy()
        table["leader"] = members.account_id.first().array
        table["leading_accounts"] = members.head(_NAMED).groupby("community").label.agg(", ".join).array
        table["leading_themes"] = self._listed(self.theme_shares(), "theme")
        table["languages"] = self._listed(self._language_shares(), "language")
        table.attrs["notes"] = [self.summary]
        return table

    @property
    def summary(self) -> str:
        community = self.communities.of_account
        network = self.communities.network
        if community.max(initial=-1) < 1:
            return f"The network of {network} does not fall into separate communities."
        placed = int((community[self.voices.corpus.authors] >= 0).sum())
        return (
            f"The network of {network} has {community.max() + 1:,} communities, which hold {placed:,} of the "
            f"{counted(len(self.voices.corpus.authors), 'author')}."
        )

    def members(self, community: int | None = None) -> pd.DataFrame:
        """The accounts of one community or of all, in order of `linked_by`: how many repost, mention or follow them."""
        if community is None:
            return self._members
        if community not in self._members.community.array:
            raise InputError(f"There is no community {community}. {self.summary}")
        return self._members[self._members.community == community].reset_index(drop=True)

    def theme_shares(self) -> pd.DataFrame:
        """For each community, the themes that it takes up more than others do, with their `share` of its posts."""
        themes = self.themes
        posts = (membership(self._of_post) @ membership(themes.of_post, len(themes.names)).T).tocoo()
        share = posts.data / np.bincount(self._of_post + 1)[1:][posts.row]
        excess = share - themes.table.share.to_numpy()[posts.col]
        table = pd.DataFrame({"community": posts.row + 1, "theme": themes.names.take(posts.col), "share": share})
        table = table.assign(excess=excess)[(excess >= -1e-6) & (share >= _LEAST_THEME_SHARE)]
        table = table.sort_values(["community", "excess"], ascending=[True, False], ignore_index=True)
        return table.drop(columns="excess")

    @cached_property
    def picture(self) -> Picture:
        """The largest communities. It has the same number of marks however many accounts there are."""
        discs = self.table.head(MOST_DRAWN)
        ties = self._ties[: len(discs), : len(discs)]
        radius = np.sqrt(discs.accounts.to_numpy() / max(discs.accounts.sum(), 1))
        x, y = pack_discs(radius, ties).T
        discs = discs.assign(x=x, y=y, radius=radius)
        shown = min(_MOST_DOTS / max(discs.accounts.sum(), 1), 1)
        dots = [self._dots(disc, max(round(shown * disc.accounts), _NAMED)) for _, disc in discs.iterrows()]

        first, second = np.triu_indices(len(discs), 1)
        between = ties[first, second]
        matters = between > _LEAST_TIE_SHARE * np.minimum(ties.sum(axis=1)[first], ties.sum(axis=1)[second])
        bands = pd.DataFrame({"first": first, "second": second, "ties": between.astype(int)})[matters]
        return Picture(discs, pd.concat(dots or [self._members.assign(x=0.0, y=0.0)], ignore_index=True), bands)

    def _dots(self, disc: pd.Series, count: int) -> pd.DataFrame:
        members = self.members(disc.community)
        others = members.iloc[_NAMED:]
        dots = pd.concat([members.head(_NAMED), others.sample(min(count - _NAMED, len(others)), random_state=0)])
        x, y = sunflower(len(dots)).T * disc.radius
        if self.voices.has_sides:  # Sorted from left to right, the dots show the mix of sides as a bar would.
            order = dots.side.iloc[_NAMED:].map({"anti": -1, "pro": 1}).fillna(0).to_numpy().argsort(kind="stable")
            place = np.arange(len(dots))
            place[_NAMED + order] = _NAMED + x[_NAMED:].argsort(kind="stable")
            x, y = x[place], y[place]
        return dots.assign(x=disc.x + x, y=disc.y + y)

    @cached_property
    def _members(self) -> pd.DataFrame:
        voices = self.voices
        accounts = voices.data.accounts
        community = self.communities.of_account
        linked_by = np.bincount(self.communities.links.indices, minlength=len(accounts))
        at = np.flatnonzero(community >= 0)
        at = at[np.lexsort((-linked_by[at], community[at]))]
        table = accounts.describe(at).assign(label=accounts.labels.take(at), linked_by=linked_by[at])
        table.insert(0, "community", community[at] + 1)
        table["posts"] = np.bincount(voices.corpus.posts.author, minlength=len(accounts))[at]
        if voices.has_sides:
            table["side"] = pd.Series(side_names(voices.stance), voices.corpus.authors).reindex(at).array
        return table

    @cached_property
    def _of_post(self) -> np.ndarray:
        return self.communities.of_account[self.voices.corpus.posts.author]

    @cached_property
    def _ties(self) -> np.ndarray:
        size = len(self.voices.data.accounts)
        return ties_between(self.communities.ties[:size, :size], self.communities.of_account).toarray()

    def _language_shares(self) -> pd.DataFrame:
        """From a sample of each community's posts."""
        at = np.random.default_rng(0).permutation(np.flatnonzero(self._of_post >= 0))
        at = at[pd.Series(at).groupby(self._of_post[at]).cumcount().to_numpy() < _POSTS_FOR_LANGUAGES]
        language = languages_of(self.voices.corpus.posts.text.iloc[at])
        posts = pd.DataFrame({"community": self._of_post[at] + 1, "language": language})[language != UNKNOWN]
        shares = posts.groupby("community").language.value_counts(normalize=True).rename("share").reset_index()
        return shares[shares.share >= _LEAST_LANGUAGE_SHARE]

    def _listed(self, shares: pd.DataFrame, column: str) -> pd.api.extensions.ExtensionArray:
        """For each community, its first few rows on one line."""
        first = shares.groupby("community").head(_NAMED)
        lines: dict[int, list[str]] = {number + 1: [] for number in range(len(self._ties))}
        for community, name, share in first[["community", column, "share"]].itertuples(index=False):
            lines[community].append(f"{name} ({share:.0%})")
        return pd.array(["; ".join(own) for own in lines.values()], "str")
