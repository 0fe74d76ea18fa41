"""What a file may leave unsaid, and how the analyst says it."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Literal, NamedTuple, TypedDict, cast

from knownfor.core.errors import InputError, suggest, with_command

Subject = Literal["accounts", "lists", "owner", "columns"]


class Answer(TypedDict, total=False):
    """An account is given by its id, handle or address. `{digits}` and `{stem}` stand for parts of the file's name."""

    members_of: str
    """The accounts are the members of the list with this id, address or name."""
    list_name: str
    followers_of: str
    followed_by: str
    lists_with: str
    """This account is a member of each of the lists."""
    owner: str
    """Whose archive, posts, follows or lists these are."""
    as_is: bool
    """Load the accounts or lists, and no tie between them and anything else."""
    skip: bool
    columns: dict[str, str]
    """The column, by name or number, that plays each role. An empty one leaves the role out."""
    no_header: bool
    platform: str


_TIES = ("members_of", "followers_of", "followed_by")
_OTHER_FILES_NAMED = 5
_DECIDING_ROLES = (
    "author",
    "text",
    "handle",
    "follower",
    "followee",
    "member",
    "repost_of_author",
    "repost_of_author_id",
)


class _Wording(NamedTuple):
    doubt: str
    remedy: str


_WORDINGS: dict[Subject, _Wording] = {
    "accounts": _Wording(
        "names accounts, and does not say what ties them",
        "Add --members-of LIST, --followers-of ACCOUNT or --followed-by ACCOUNT, or --as-is for the accounts alone.",
    ),
    "lists": _Wording(
        "names lists, and does not say who is on them",
        "Add --lists-with ACCOUNT if one account is on them all, or --as-is for the lists alone.",
    ),
    "owner": _Wording("does not say whose it is", "Add --owner ACCOUNT."),
    "columns": _Wording("", "Name its columns with --column ROLE=NAME; `knownfor preview` shows the roles."),
}


@dataclass(frozen=True)
class Question:
    """Something that the analyst must say before a file can be read."""

    source: str
    subject: Subject
    fault: str = ""
    """For a question about columns: what is missing. The other fields fill the form in which they are mapped."""
    table: str = "posts"
    header: tuple[str, ...] = ()
    columns: dict[str, str] = field(default_factory=dict)
    rows: Sequence[Sequence[str]] = ()
    surely_a_table: bool = False
    """The header is surely meant for one of the tables."""
    is_proposed: bool = False
    """The `columns` are complete, and only need to be confirmed."""

    @property
    def doubt(self) -> str:
        return self.fault or _WORDINGS[self.subject].doubt

    @property
    def text(self) -> str:
        return f"{self.source} {self.doubt}."

    @property
    def remedy(self) -> str:
        if self.is_proposed:
            needed = [(role, name) for role, name in self.columns.items() if role in _DECIDING_ROLES]
            options = " ".join(f"--column {shlex.quote(f'{role}={name}')}" for role, name in needed)
            return f"To read it as {self.table}, add {options}; `knownfor preview` shows the other roles."
        remedy = _WORDINGS[self.subject].remedy
        if "text" in self.columns and not {"author", "author_id"} & self.columns.keys():
            remedy += " If one account wrote them all, add --owner ACCOUNT."
        return remedy


class UnansweredError(InputError):
    """Some files cannot be read until their `questions` are answered."""

    def __init__(self, *questions: Question) -> None:
        self.questions = questions
        first, *others = questions
        message = first.text
        if others:
            sources = ", ".join(question.source for question in others[:_OTHER_FILES_NAMED])
            if len(others) > _OTHER_FILES_NAMED:
                sources += " and others"
            message += f" Also in need of an answer: {sources}."
        super().__init__(message)
        with_command(self, first.remedy)


class UnrecognisedError(InputError):
    """A file is of no format that Knownfor reads."""


@dataclass(frozen=True)
class Answers:
    """A `general` answer is for every file that asks. `by_file` is keyed by a file's name as a receipt gives it."""

    general: Answer = field(default_factory=lambda: Answer())
    by_file: Mapping[str, Answer] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for answer in (self.general, *self.by_file.values()):
            unknown = sorted(answer.keys() - Answer.__annotations__.keys())
            if unknown:
                raise InputError(f"An import has no option {unknown[0]}.{suggest(unknown[0], Answer.__annotations__)}")
            if sum(bool(answer.get(tie)) for tie in _TIES) > 1:
                error = InputError("The accounts of one file can have only one kind of tie.")
                raise with_command(error, "Give only one of --members-of, --followers-of and --followed-by.")

    def of(self, source: str) -> Answer:
        """The answers that hold for one file, with `{stem}` and `{digits}` filled in and empty ones left out."""
        name = PurePath(source).name
        unpacked_name = re.sub(r"\.(gz|bz2|xz)$", "", name)
        stem = unpacked_name.rpartition(".")[0] or name
        digits = max(re.findall(r"\d+", stem), key=len, default="")
        filled: dict[str, object] = {}
        for key, value in {**self.general, **self.by_file.get(source, {})}.items():
            if not isinstance(value, bool | dict | None):
                value = str(value).strip().replace("{stem}", stem).replace("{digits}", digits)
            if value:
                filled[key] = value
        return cast(Answer, filled)
