"""What a file may leave unsaid, and how the analyst says it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, Literal, TypedDict, cast

from knownfor.core.errors import InputError, suggest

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
_ASKING = {
    "accounts": (
        "names accounts, and does not say what ties them",
        "Add --members-of LIST, --followers-of ACCOUNT or --followed-by ACCOUNT, or --as-is for the accounts alone.",
    ),
    "lists": (
        "names lists, and does not say who is on them",
        "Add --lists-with ACCOUNT if one account is on them all, or --as-is for the lists alone.",
    ),
    "owner": ("does not say whose it is", "Add --owner ACCOUNT."),
    "columns": ("", "Name its columns with --column ROLE=NAME; `knownfor preview` shows the roles."),
}


@dataclass(frozen=True)
class Question:
    source: str
    subject: Subject
    fault: str = ""
    """For a question about columns: what is missing. The other fields give the mapper its start."""
    table: str = "posts"
    header: tuple[str, ...] = ()
    columns: dict[str, str] = field(default_factory=dict)
    rows: Sequence[Sequence[str]] = ()
    telling: bool = False
    """The header is surely meant for one of the tables."""

    @property
    def doubt(self) -> str:
        return self.fault or _ASKING[self.subject][0]

    @property
    def text(self) -> str:
        return f"{self.source} {self.doubt}."

    @property
    def remedy(self) -> str:
        authorless = "text" in self.columns and not {"author", "author_id"} & self.columns.keys()
        return _ASKING[self.subject][1] + " If one account wrote them all, add --owner ACCOUNT." * authorless


class UnansweredError(InputError):
    """Some files cannot be read until their `questions` are answered."""

    def __init__(self, *questions: Question) -> None:
        self.questions = questions
        others = ", ".join(question.source for question in questions[1:6]) + " and others" * (len(questions) > 6)
        super().__init__(
            f"{questions[0].text} {questions[0].remedy}" + f" Also in need of an answer: {others}." * bool(others)
        )


class UnrecognisedError(InputError):
    """A file is of no format that Knownfor reads."""


@dataclass(frozen=True)
class Answers:
    """A `general` answer is for every file that asks. `by_file` is keyed by a file's name as a receipt gives it."""

    general: Answer = field(default_factory=lambda: Answer())
    by_file: Mapping[str, Answer] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for answer in (self.general, *self.by_file.values()):
            for key in answer.keys() - Answer.__annotations__.keys():
                raise InputError(f"An import has no option {key}.{suggest(key, Answer.__annotations__)}")
            if sum(bool(answer.get(tie)) for tie in _TIES) > 1:
                raise InputError("Give only one of --members-of, --followers-of and --followed-by.")

    def of(self, source: str) -> Answer:
        stem = re.sub(r"(\.(gz|bz2|xz))?$", "", PurePath(source).name).rpartition(".")[0] or PurePath(source).name
        digits = max(re.findall(r"\d+", stem), key=len, default="")
        filled: dict[str, Any] = {}
        for key, value in {**self.general, **self.by_file.get(source, {})}.items():
            if not isinstance(value, bool | dict | None):
                value = str(value).strip().replace("{stem}", stem).replace("{digits}", digits)
            if value:
                filled[key] = value
        return cast(Answer, filled)
