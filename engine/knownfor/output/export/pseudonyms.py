"""Tables, topics and notes with pseudonyms in place of accounts, and without anything else that would name them."""

import hmac
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import regex
from pandas.api.types import is_datetime64_any_dtype

from knownfor.core.columns import Column, Kind, name_with_role, names_holding
from knownfor.output.columns import all_columns, declared_columns
from knownfor.output.export.named_topics import NamedTopics
from knownfor.text import grammar
from knownfor.workspace import privacy

CELL_DEGREES = 1.0
NOTE = "Accounts have pseudonyms, and coordinates are the centres of 1° cells."
_WITHHELD = "[withheld]"
_LARGEST_COORDINATE = {Kind.LATITUDE: 90, Kind.LONGITUDE: 180}

_ACCOUNT_PREFIX = "p"
_TOPIC_PREFIX = "w"
# No vowels: a pseudonym spells no word, and no real id is mistaken for one.
_LETTERS = "0123456789bcdfghjkmnpqrstvwxz"
_LENGTH = 12
_PSEUDONYM = rf"[{_ACCOUNT_PREFIX}{_TOPIC_PREFIX}]-[{_LETTERS}]{{{_LENGTH}}}"

# Wider than a link or a mention in a post: whatever could be an address of any kind is withheld.
_ADDRESS = re.compile(r"\S*(?:://|www\.|\w\.[a-z]{2,}/)\S*|[\w.]*[@＠]\w+(?:[.@-]\w+)*")
# On Bluesky a hashtag runs on to the next space.
_HASHTAG = grammar.compiled(rf"{grammar.HASHTAG}(?:\S*\w)?")
_POINT = r"[\d.]+°[NS] [\d.]+°[EW]"
_TOKEN = re.compile(r"\w+(?:[.:-]\w+)*")


@dataclass(frozen=True)
class Pseudonyms:
    folder: Path

    def of(self, account_ids: pd.Series) -> pd.Series:
        """Each id's pseudonym. One that is a pseudonym already stays."""
        codes, distinct = pd.factorize(account_ids.astype("str"))
        shown = distinct.where(distinct.str.fullmatch(_PSEUDONYM), self._keyed(_ACCOUNT_PREFIX, distinct.tolist()))
        return pd.Series(shown.array.take(codes, allow_fill=True), account_ids.index)

    def words(self, words: pd.Series) -> pd.Series:
        """Topics, tags or hashtags. One that holds an address, or any part of an account's name, gets a pseudonym."""
        codes, distinct = pd.factorize(words.astype("str"))
        texts = distinct.tolist()
        revealing = self._named_topics.among(texts) | set(filter(_ADDRESS.search, texts))
        is_revealing = distinct.isin(revealing) & ~distinct.str.fullmatch(_PSEUDONYM)
        if distinct[is_revealing].str.contains(", ").any():
            # Groups of accounts may be cities, and "Austin, TX" names nobody.
            is_revealing &= (_metropolitan(pd.Series(distinct)) != texts).to_numpy()
        shown = distinct.where(~is_revealing, self._keyed(_TOPIC_PREFIX, texts))
        return pd.Series(shown.array.take(codes, allow_fill=True), words.index)

    def word(self, word: str) -> str:
        return str(self.words(pd.Series([word]))[0])

    def place(self, place: str) -> str:
        """A place that the analyst typed, which may be somebody's address."""
        name = _metropolitan(pd.Series([place]))[0]
        return name if isinstance(name, str) else "a chosen place"

    def note(self, text: str) -> str:
        """One of Knownfor's own sentences, without any account, link or point that was put into it."""
        text = _ADDRESS.sub(_withheld_unless_metric, text)
        text = _HASHTAG.sub(self._hashtag, text)
        # A plain word is the sentence's own, even if somebody has it as a handle.
        unlike_words = (token for token in _TOKEN.findall(text) if re.search(r"[\d_:]", token))
        names = self._named_topics.ids_and_handles_among(unlike_words)
        text = _TOKEN.sub(lambda found: _WITHHELD if found[0] in names else found[0], text)
        return re.sub(_POINT, "a point", text)

    def table(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The columns that are declared safe to share, with the rows in an order that owes nothing to the ids."""
        frame = frame.reset_index(drop=True)
        declared = declared_columns(frame)
        table = self._safe_columns(frame, declared)
        if names_holding(declared, Kind.ACCOUNT_ID):
            table = _ordered_by_pseudonym(table, declared)

        notes = [self.note(note) for note in frame.attrs.get("notes", [])]
        if not table.equals(frame):
            dropped = ", ".join(str(name) for name in frame if name not in table)
            notes.append(f"{NOTE} Left out: {dropped}." if dropped else NOTE)
        table.attrs = {"notes": notes}
        if "run" in frame.attrs:
            table.attrs["run"] = frame.attrs["run"]
        return table

    def _safe_columns(self, frame: pd.DataFrame, declared: Mapping[str, Column]) -> pd.DataFrame:
        has_accounts = bool(names_holding(declared, Kind.ACCOUNT_ID))
        safe = {}
        for name, column in declared.items():
            if not (column.groups_only and has_accounts):
                safe[name] = self._disguised(frame[name], column.kind)
        table = pd.DataFrame({name: values for name, values in safe.items() if values is not None}, frame.index)
        for name, column in declared.items():
            rewritten = column.written_by(table) if column.written_by else None
            if rewritten is not None:
                table[name] = rewritten
        return table[[name for name in declared if name in table]]

    def _disguised(self, values: pd.Series, kind: Kind) -> pd.Series | None:
        """None if a column of this kind cannot be shared."""
        if is_datetime64_any_dtype(values):
            return values.dt.normalize() if kind is Kind.DAY else None
        match kind:
            case Kind.MEASURE | Kind.TERM:
                return values
            case Kind.ACCOUNT_ID:
                return self.of(values)
            case Kind.TOPIC:
                return self.words(values)
            case Kind.PLACE:
                return _metropolitan(values)
            case Kind.LATITUDE | Kind.LONGITUDE:
                centres = (np.floor(values / CELL_DEGREES) + 0.5) * CELL_DEGREES
                return centres.clip(upper=_LARGEST_COORDINATE[kind] - CELL_DEGREES / 2)
            case _:
                return None

    def _hashtag(self, found: "regex.Match[str]") -> str:
        return "#" + self.word(found[0][1:])

    @cached_property
    def _key(self) -> bytes:
        return privacy.pseudonym_key(self.folder)

    @cached_property
    def _named_topics(self) -> NamedTopics:
        return NamedTopics(self.folder)

    def _keyed(self, prefix: str, texts: list[str]) -> pd.Index:
        """Each letter comes from two bytes of the text's HMAC-SHA256."""
        digests = b"".join(hmac.digest(self._key, f"{prefix}:{text}".encode(), "sha256") for text in texts)
        numbers = np.frombuffer(digests, "<u2").reshape(-1, 16)[:, :_LENGTH]
        letters = np.frombuffer(_LETTERS.encode(), np.uint8)[numbers % len(_LETTERS)]
        return f"{prefix}-" + pd.Index(letters.view(f"S{_LENGTH}").ravel().astype(str), dtype="str")


def _withheld_unless_metric(found: re.Match[str]) -> str:
    """A metric such as ndcg@10 looks like an address."""
    word, _, depth = found[0].partition("@")
    is_metric = bool(word) and depth.isdigit() and found[0] in all_columns()
    return found[0] if is_metric else _WITHHELD


def _metropolitan(places: pd.Series) -> pd.Series:
    """A town's metropolitan area in place of the town, and nothing in place of any other name."""
    from knownfor.geo.cities import metropolis_of

    # Two cells of one city are told apart by a point in brackets.
    names = places.astype("str").str.replace(rf" \({_POINT}\)$", "", regex=True)
    return names.map({name: metropolis_of(name) for name in names.dropna().unique()}).astype("str")


def _ordered_by_pseudonym(table: pd.DataFrame, declared: Mapping[str, Column]) -> pd.DataFrame:
    """Keeps the measure that the rows were sorted by, if there is one. Pseudonyms settle the rest, and tied ranks."""
    rank = name_with_role(declared, "rank")
    score = name_with_role(declared, "score")
    ranked = name_with_role(declared, "ranked account")
    owners = [name for name in names_holding(declared, Kind.ACCOUNT_ID) if name != ranked]
    ascending = _sorted_measure(table)

    if rank and score and ranked:
        ranks = table.sort_values([*owners, score, rank])[rank].to_numpy()
        table = table.sort_values([*owners, score, ranked]).assign(**{rank: ranks})

    first, *others = [*owners, ranked] if ranked else owners
    for name in [first, rank, *others]:
        if name:
            ascending.setdefault(name, True)
    return table.sort_values(list(ascending), ascending=list(ascending.values()), kind="stable", ignore_index=True)


def _sorted_measure(table: pd.DataFrame) -> dict[str, bool]:
    """The first column of numbers that is in order, and whether it ascends. Empty if there is none."""
    for name, values in table.select_dtypes("number").items():
        if values.is_monotonic_increasing != values.is_monotonic_decreasing:
            return {name: values.is_monotonic_increasing}
    return {}
