"""The account in the responses that collections have saved."""

from pathlib import Path

from knownfor.collect.erasing import Eraser, accounts_called
from knownfor.collect.people import handle_of
from knownfor.workspace.erasing.mentions import Mentions
from knownfor.workspace.erasing.subject import Subject


def eraser(folder: Path, subject: Subject) -> Eraser:
    """An account may be in the responses alone, as when a collection is unfinished or its import was undone."""
    by_handle = not subject.is_stored or subject.account_id.startswith("@")
    profiles = accounts_called(folder, subject.labels, by_handle)
    mentions = subject.mentions
    if not subject.is_stored:
        mentions = Mentions({*mentions.names, *filter(None, map(handle_of, profiles))})
    return Eraser(folder, profiles, mentions.removed, mentions.removed_from_title)
