"""Places and topics as Knownfor read them, the analyst's corrections, and posts as a stand-in for lists."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from knownfor.api.base import Base
from knownfor.errors import InputError
from knownfor.stand_in import marked
from knownfor.workspace import corrections, database
from knownfor.workspace.places import count_sources, load_location_texts

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.geo.geocoder import Place


class Correcting(Base):
    def places(self) -> "pd.DataFrame":
        """Every profile's location text with its match, those that most accounts are `relying` on first."""
        return load_location_texts(self.folder)

    def place_sources(self) -> dict[str, int]:
        """How many accounts are placed by each kind of evidence, and how many are not."""
        return count_sources(self.folder)

    def correct_place(self, subject: str, place: str | None, account: bool = False) -> "Place | None":
        """Read the profile text `subject` as a town, a region or "lat, lon", or with None as nowhere.

        With `account`, the subject is an id or a handle, and the correction outranks even its coordinates.
        """
        from knownfor.geo.cities import typed_place

        found = None if place is None else typed_place(place)
        corrections.save_place(self.folder, self._subject(subject, account), account, found)
        return found

    def restore_place(self, subject: str, account: bool = False) -> None:
        """Take back `correct_place`."""
        corrections.undo_place(self.folder, self._subject(subject, account), account)

    def topics(self) -> "pd.DataFrame":
        """Every topic, largest first, with its numbers of listings, curators and members and its commonest wordings."""
        from knownfor.text.topic_table import topic_table

        data = self.dataset("listings")
        data.need_listings()
        return marked(topic_table(data.listings), data.listings.stand_in)

    def rename_topics(self, topics: str | Sequence[str], name: str) -> None:
        """Give one topic a new name, or merge several. A name that another topic has merges them with that one."""
        if not (name := " ".join(name.split())):
            raise InputError("A topic's new name cannot be empty. Give a name, or hide the topic.")
        if not (changing := [topic for topic in self._topics(topics) if topic != name]):
            raise InputError(f"That topic is called {name} already. Give another name.")
        corrections.save_topics(self.folder, changing, name)

    def hide_topics(self, topics: str | Sequence[str]) -> None:
        """Their listings still count, without these topics."""
        corrections.save_topics(self.folder, self._topics(topics), None)

    def restore_topics(self, topics: str | Sequence[str]) -> None:
        """Take back the last change to each topic or, given the name that a merge or renaming made, that step."""
        corrections.undo_topics(self.folder, [topics] if isinstance(topics, str) else topics)

    def corrections(self) -> "pd.DataFrame":
        """The corrections of places and topics that are in force, newest first."""
        return corrections.load_corrections(self.folder)

    def stand_in(self, on: bool | None = None) -> bool:
        """Whether reposts and mentions take the place of listings. Give True or False to switch, which lasts."""
        if on is not None:
            corrections.save_stand_in(self.folder, on)
        with database.reading(self.folder) as db:
            return corrections.stands_in(db)

    def _subject(self, subject: str, is_account: bool) -> str:
        if not is_account:
            return subject
        accounts = self.dataset().accounts
        return accounts.ids[accounts.find(str(subject))]

    def _topics(self, names: str | Sequence[str]) -> list[str]:
        data = self.dataset("listings")
        data.need_listings()
        return list(dict.fromkeys(map(data.listings.find_topic, [names] if isinstance(names, str) else names)))
