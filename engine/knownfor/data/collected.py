"""What a collection fetched, when and how completely. Its import's receipt keeps this, and the report quotes it."""

from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, PlainSerializer

from knownfor.core.wording import counted, listed, long_date

_SOURCES_NAMED = 8
# Stored as a number, because erasing an account may rewrite any text in a receipt.
_Time = Annotated[datetime, PlainSerializer(lambda time: time.timestamp())]


class Collected(BaseModel):
    number: int
    platform: str
    sources: list[str]
    service: str | None = None
    started_at: _Time
    finished_at: _Time
    responses: int = 0
    lists: int = 0
    members: int = 0
    declared_members: int = 0
    """The sum of the lists' sizes, as the platform gave them."""
    grown_lists: int = 0
    """Those of the `lists` that were reached through the members of others."""
    follows: int = 0
    posts: int = 0
    listened_minutes: float = 0
    opted_out: int = 0
    moderation_lists: int = 0
    not_found: list[str] = []
    """Sources that gave nothing."""
    hidden_follows: int = 0
    budget_reached: int | None = None
    """The budget of lists, if there was more to look at when it ran out."""
    cut_short: int = 0
    """Searches and accounts' follows that reached their limit."""
    failed: int = 0
    unchecked: int = 0
    """Responses of an earlier time that were kept without being fetched again."""
    cost: float | None = None
    cap_reached: float | None = None

    def sentences(self, naming: bool = True) -> list[str]:
        """Without `naming`, no source or server is named, since either may point to a person."""
        return [self._origin(naming), *self._contents(), *self.gaps(naming)]

    def _origin(self, naming: bool) -> str:
        sources = counted(len(self.sources), "source") if self.sources else "sources that have since been erased"
        if naming and 0 < len(self.sources) <= _SOURCES_NAMED:
            sources = listed(self.sources)
        server = f" through {self.service}" if self.service and naming else ""
        start, end = (f"{long_date(time)}, {time:%H:%M}" for time in (self.started_at, self.finished_at))
        when = f"on {start}" if start == end else f"between {start} and {end}"
        return f"Collected from {self.platform}{server} {when} UTC, starting from {sources}."

    def _contents(self) -> list[str]:
        counts = {"list": self.lists, "follow": self.follows, "post": self.posts}
        held = listed([counted(count, noun) for noun, count in counts.items() if count])
        sentences = [f"It brought {held or 'no lists, follows or posts'}, in {counted(self.responses, 'response')}."]
        if self.lists:
            declared = counted(self.declared_members, "member")
            sentences.append(f"The lists declare {declared}, of whom {self.members:,} were collected.")
        if self.grown_lists:
            sentences.append(f"Lists that were found by going from members to their own lists: {self.grown_lists:,}.")
        if self.listened_minutes:
            sentences.append(f"It listened to the live stream for {self.listened_minutes:g} min.")
        if self.cost is not None:
            sentences.append(f"At the listed prices it cost ${self.cost:,.2f} or less.")
        return sentences

    def gaps(self, naming: bool = True) -> list[str]:
        counts = {
            "Accounts that were skipped because they opted out": self.opted_out,
            "Moderation lists that were skipped": self.moderation_lists,
            "Accounts that hide whom they follow": self.hidden_follows,
            "Searches or accounts' follows that stopped at their limit": self.cut_short,
            "Requests that the server kept failing, and that were left out": self.failed,
            "Responses that were kept from an earlier time without being checked again": self.unchecked,
        }
        sentences = [f"{what}: {count:,}." for what, count in counts.items() if count]
        if self.not_found:
            sources = listed(self.not_found) if naming else counted(len(self.not_found), "source")
            sentences.append(f"Nothing public was found for {sources}.")
        if self.budget_reached is not None:
            sentences.append(f"It stopped at its budget of {counted(self.budget_reached, 'list')}, so more may exist.")
        if self.cap_reached is not None:
            sentences.append(f"It stopped at its cap of ${self.cap_reached:,.2f}, before it had everything.")
        return sentences
