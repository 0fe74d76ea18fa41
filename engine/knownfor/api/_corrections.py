"""Places and topics as Knownfor read them, the analyst's corrections, and posts as a stand-in for lists."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from knownfor.core.errors import InputError
from knownfor.core.stand_in import marked
from knownfor.workspace import corrections as stored
from knownfor.workspace.places import count_sources, load_location_texts
from knownfor.workspace.storage import database

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.api.workspace import Workspace
    from knownfor.geo.geocoder import Place


def places(self: Workspace) -> pd.DataFrame:
    """Gives each location text of the profiles with the place that it was read as.

    `relying` counts the accounts that have no better evidence of their place, and the largest counts come first.
    """
    return load_location_texts(self.folder)


def place_sources(self: Workspace) -> dict[str, int]:
    """Counts the accounts that each kind of evidence places, and those that nothing does."""
    return count_sources(self.folder)


def correct_place(self: Workspace, subject: str, place: str | None, account: bool = False) -> Place | None:
    """Says where a location text, or one account, really is. The correction lasts through later imports.

    Args:
        subject: A location as profiles give it.
        place: A town, a region or "latitude, longitude". None leaves the subject without a place.
        account: Whether `subject` is one account's id or handle. That correction outranks even its coordinates.

    Returns:
        The place that `place` was read as.
    """
    from knownfor.geo.cities import typed_place

    found = None if place is None else typed_place(place)
    stored.save_place(self.folder, _place_subject(self, subject, account), account, found)
    return found


def restore_place(self: Workspace, subject: str, account: bool = False) -> None:
    """Takes back the `correct_place` that had these arguments."""
    stored.undo_place(self.folder, _place_subject(self, subject, account), account)


def topics(self: Workspace) -> pd.DataFrame:
    """Gives every topic, largest first, with its listings, curators and members, and its commonest list names."""
    from knownfor.insights.topic_table import topic_table

    data = self.dataset("listings")
    data.need_listings()
    return marked(topic_table(data.listings), data.listings.stand_in)


def rename_topics(self: Workspace, topics: str | Sequence[str], name: str) -> None:
    """Gives one topic a new name, or merges several.

    Args:
        topics: One topic, or several. A word of the lists' names that is no topic becomes one, also under its own name.
        name: Their new name. If another topic has it already, they are merged with that one.
    """
    name = " ".join(name.split())
    if not name:
        raise InputError("A topic's new name cannot be empty. Give a name, or hide the topic.")
    words = _words_without_a_topic(self, _as_list(topics))
    others = [topic for topic in _as_list(topics) if topic.strip().casefold() not in words]
    changing = words + [topic for topic in _find_topics(self, others) if topic != name]
    if not changing:
        raise InputError(f"That topic is called {name} already. Give another name.")
    stored.save_topics(self.folder, changing, name)


def hide_topics(self: Workspace, topics: str | Sequence[str]) -> None:
    """Leaves one topic, or several, out of every analysis. Their listings still count."""
    stored.save_topics(self.folder, _find_topics(self, topics), None)


def restore_topics(self: Workspace, topics: str | Sequence[str]) -> None:
    """Takes back the last change to each of these topics. The name that a merge made takes back that merge."""
    stored.undo_topics(self.folder, _as_list(topics))


def corrections(self: Workspace) -> pd.DataFrame:
    """Gives the corrections of places and topics that are in force, newest first."""
    return stored.load_corrections(self.folder)


def stand_in(self: Workspace, on: bool | None = None) -> bool:
    """Says whether reposts and mentions take the place of listings, with hashtags as topics.

    Args:
        on: True or False switches it, until it is switched again.
    """
    if on is not None:
        stored.save_stand_in(self.folder, on)
    with database.reading(self.folder) as db:
        return stored.stands_in(db)


def _place_subject(study: Workspace, subject: str, is_account: bool) -> str:
    return study.dataset().accounts.find_id(subject) if is_account else subject


def _find_topics(study: Workspace, names: str | Sequence[str]) -> list[str]:
    data = study.dataset("listings")
    data.need_listings()
    return list(dict.fromkeys(map(data.listings.find_topic, _as_list(names))))


def _words_without_a_topic(study: Workspace, names: Sequence[str]) -> list[str]:
    """Those that lists' names have, but only within a phrase or as boilerplate."""
    from knownfor.text.topics import runs_of

    listings = study.dataset("listings").listings
    words = []
    for word in dict.fromkeys(name.strip().casefold() for name in names):
        try:
            listings.find_topic(word)
        except InputError:
            holding = (wording for wording in listings.wordings if word in wording.casefold())
            is_corrected = word in set(study.corrections().subject.str.casefold())
            if not is_corrected and any(word in run for wording in holding for run in runs_of(wording, [word])):
                words.append(word)
    return words


def _as_list(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names
