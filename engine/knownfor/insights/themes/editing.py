"""Which of the analyst's stored edits belong to which themes, and what a new edit changes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from knownfor.core.errors import InputError, suggest
from knownfor.insights.themes.finding import FoundThemes
from knownfor.workspace.theme_edits import ThemeEdit

_PHRASES_IN_A_NAME = 3
_SAME_THEME_FROM = 0.5
_LONGEST_NAME = 200


class Change(NamedTuple):
    edits: list[ThemeEdit]
    instead_of: list[int]
    """The numbers of the stored edits that these replace."""


@dataclass(frozen=True)
class EditedThemes:
    """Every array has an entry for each of the themes as they were found."""

    found: FoundThemes
    stored: Mapping[int, ThemeEdit]

    @cached_property
    def names(self) -> pd.Index:
        names = [edit.name or usual for edit, usual in zip(self._in_force, self._usual_names, strict=True)]
        return pd.Index(names, dtype="str")

    @cached_property
    def is_hidden(self) -> np.ndarray:
        return np.array([edit.hidden for edit in self._in_force], bool)

    @cached_property
    def is_edited(self) -> np.ndarray:
        return np.isin(np.arange(len(self.names)), list(self._theme_of_edit.values()))

    @property
    def unmatched(self) -> int:
        """How many stored edits are about themes that these posts do not have."""
        return len(self.stored) - len(self._theme_of_edit)

    def renaming(self, names: Sequence[str], to: str) -> Change:
        to = " ".join(to.split())
        if not to or to.startswith("#") or len(to) > _LONGEST_NAME:
            raise InputError(f"A theme's name has 1 to {_LONGEST_NAME} characters, and only a hashtag starts with #.")
        # A theme that has the name already is edited too, or it would leave the others when its phrases change.
        themes = np.union1d(self._find(names), np.flatnonzero(self.names.str.casefold() == to.casefold()))
        return Change([ThemeEdit(self._key_words[at], to) for at in themes], self._edits_of(themes))

    def hiding(self, names: Sequence[str]) -> Change:
        themes = self._find(names)
        edits = [ThemeEdit(self._key_words[at], self._in_force[at].name, hidden=True) for at in themes]
        return Change(edits, self._edits_of(themes))

    def restoring(self, names: Sequence[str]) -> Change:
        """A hidden theme comes back with the name that it had. Any other gets its own name again, and is unmerged."""
        for name in names:
            if not self.is_edited[self._find([name])].any():
                raise InputError(f"The theme {name} has not been changed.")
        themes = self._find(names)
        named = [at for at in themes if self.is_hidden[at] and self._in_force[at].name]
        return Change([ThemeEdit(self._key_words[at], self.names[at]) for at in named], self._edits_of(themes))

    def _find(self, names: Sequence[str]) -> np.ndarray:
        return np.flatnonzero(self.names.isin([find_name(name, self.names) for name in names]))

    def _edits_of(self, themes: np.ndarray) -> list[int]:
        return [number for number, theme in self._theme_of_edit.items() if theme in themes]

    @cached_property
    def _key_words(self) -> list[tuple[str, ...]]:
        return [tuple(filter(None, row)) for row in self.found.key_words.tolist()]

    @cached_property
    def _usual_names(self) -> list[str]:
        names: list[str] = []
        for number, phrases in enumerate(self.found.phrases.tolist(), start=1):
            # A name that started with # could be taken for the hashtag itself.
            name = ", ".join(filter(None, phrases[:_PHRASES_IN_A_NAME])).removeprefix("#") or f"Theme {number}"
            names.append(f"{name} ({number})" if name in names else name)
        return names

    @cached_property
    def _theme_of_edit(self) -> dict[int, int]:
        matched = {}
        for number, edit in self.stored.items():
            likeness = np.array([_likeness(edit.key_words, own) for own in self._key_words])
            if likeness.max(initial=0) >= _SAME_THEME_FROM:
                matched[number] = int(likeness.argmax())
        return matched

    @cached_property
    def _in_force(self) -> list[ThemeEdit]:
        """Where several edits fit one theme, the latest holds."""
        edits = [ThemeEdit(words, "") for words in self._key_words]
        for number, theme in self._theme_of_edit.items():
            edits[theme] = self.stored[number]
        return edits


def find_name(typed: str, names: pd.Index) -> str:
    """The one of `names` that is meant: by the whole of it or, if that is clear, by any part, in any letter case."""
    wanted = " ".join(typed.split()).casefold()
    distinct = names.unique()
    folded = distinct.str.casefold()
    matches = distinct[folded == wanted]
    if matches.empty and wanted:
        matches = distinct[folded.str.contains(wanted, regex=False)]
    if len(matches) > 1:
        raise InputError(f"Several themes have {typed} in their names: {'; '.join(matches)}. Give more of the name.")
    if matches.empty:
        raise InputError(f"These posts have no theme called {typed}.{suggest(typed, distinct) or ''}")
    return str(matches[0])


def _likeness(first: Sequence[str], second: Sequence[str]) -> float:
    """The cosine of two ranked lists of words, in which the earlier words weigh more."""
    weights = [{word: rank**-0.5 for rank, word in enumerate(words, start=1)} for words in (first, second)]
    product = sum(weight * weights[1].get(word, 0) for word, weight in weights[0].items())
    return float(product and product / np.prod([np.linalg.norm(list(own.values())) for own in weights]))
