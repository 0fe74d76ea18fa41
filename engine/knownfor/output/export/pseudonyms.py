"""Tables, words and notes with keyed pseudonyms in place of accounts, and without what else would name them."""

import hmac
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from knownfor.output.export import allowed
from knownfor.text.topics import topics_of
from knownfor.workspace import corrections, privacy
from knownfor.workspace.stand_in import derive_listings
from knownfor.workspace.storage import database

CELL_DEGREES = 1.0
NOTE = "Accounts have pseudonyms, and coordinates are the centres of 1° cells."
# No vowels: a pseudonym spells no word, and no real id is mistaken for one.
_LETTERS = "0123456789bcdfghjkmnpqrstvwxz"
_LENGTH = 12
_PSEUDONYM = rf"[pw]-[{_LETTERS}]{{{_LENGTH}}}"
_ADDRESS = r"\S*(?:://|www\.|\w\.[a-z]{2,}/)\S*|[\w.]*[@＠]\w+(?:[.@-]\w+)*"
_METRIC = r"(?:topic_|place_)?(?:ndcg|precision|recall)@\d+"
_POINT = r"[\d.]+°[NS] [\d.]+°[EW]"
_TOKEN = r"\w+(?:[.:-]\w+)*"
_KNOWN_NAMES = """
    SELECT DISTINCT candidate FROM candidates SEMI JOIN (
        SELECT lower(ltrim(account_id, '@')) AS known FROM account_keys UNION ALL
        SELECT lower(ltrim(handle, '@')) FROM account_rows UNION ALL
        SELECT lower(name) FROM account_rows WHERE contains(name, ' ') {}) ON known = lower(candidate)"""


@dataclass(frozen=True)
class Pseudonyms:
    folder: Path

    def of(self, account_ids: pd.Series) -> pd.Series:
        """Each id's pseudonym. One that is a pseudonym already stays."""
        code, distinct = pd.factorize(account_ids.astype("str"))
        names = self._keyed("p", distinct.tolist()).where(~distinct.str.fullmatch(_PSEUDONYM), distinct)
        return pd.Series(names.array.take(code, allow_fill=True), account_ids.index)

    def words(self, words: pd.Series) -> pd.Series:
        """Topics, tags or hashtags. One that holds an account's id, handle or name, or a link, gets a pseudonym."""
        code, distinct = pd.factorize(words.astype("str"))
        texts = distinct.tolist()
        parts = [_parts(text) for text in texts]
        names = self._names_among(part for own in parts for part in own) | self._pieces_of_names
        plain = [
            names.isdisjoint(own) and not re.search(_ADDRESS, text) for own, text in zip(parts, texts, strict=True)
        ]
        shown = distinct.where(np.array(plain, bool), self._keyed("w", texts))
        return pd.Series(shown.array.take(code, allow_fill=True), words.index)

    def note(self, text: str) -> str:
        """One of Knownfor's own sentences, less any account, link or point that was put into it."""
        text = re.sub(_ADDRESS, lambda found: found[0] if re.fullmatch(_METRIC, found[0]) else "[withheld]", text)
        text = re.sub(r"#(\w+)", lambda found: "#" + self.words(pd.Series([found[1]]))[0], text)
        # A plain word is the sentence's own, even if somebody has it as a handle.
        names = self._names_among(token for token in re.findall(_TOKEN, text) if re.search(r"[\d_:]", token))
        text = re.sub(_TOKEN, lambda found: "[withheld]" if found[0] in names else found[0], text)
        return re.sub(_POINT, "a point", text)

    def table(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The allowed columns, in an order of rows that owes nothing to the ids."""
        frame = frame.reset_index(drop=True)
        has_accounts = any(name in frame for name in allowed.ACCOUNTS)
        columns = {name: self._column(str(name), frame[name], has_accounts) for name in frame}
        table = pd.DataFrame({name: column for name, column in columns.items() if column is not None}, frame.index)
        if "reason" in frame and {"expert_id", "curators"} <= set(table) and table.filter(like="from_").size:
            from knownfor.tasks.recommend.reasons import reasons

            table["reason"] = reasons(table.assign(miles_apart=np.nan))
            table = table[[name for name in frame if name in table]]
        table = _shuffled(table) if has_accounts else table

        notes = [self.note(note) for note in frame.attrs.get("notes", [])]
        if not table.equals(frame):
            dropped = ", ".join(str(name) for name in frame if name not in table)
            notes.append(NOTE + (f" Left out: {dropped}." if dropped else ""))
        table.attrs = {"notes": notes} | ({"run": frame.attrs["run"]} if "run" in frame.attrs else {})
        return table

    def _column(self, name: str, values: pd.Series, has_accounts: bool) -> pd.Series | None:
        if name in allowed.ACCOUNTS:
            return self.of(values)
        if has_accounts and name in allowed.WITHOUT_ACCOUNTS:
            return None
        if is_numeric_dtype(values) and name in allowed.COORDINATES:
            limit = (90 if name == "latitude" else 180) - CELL_DEGREES / 2
            return ((np.floor(values / CELL_DEGREES) + 0.5) * CELL_DEGREES).clip(upper=limit)
        if is_numeric_dtype(values) and allowed.NUMBERS.fullmatch(name):
            return values
        if is_datetime64_any_dtype(values):
            return values.dt.normalize() if name in allowed.DAYS else None
        if name in (*allowed.PLACES, "name"):
            return _metropolitan(values)
        if name in allowed.WORDS:
            return self.words(values)
        return values if name in allowed.TERMS else None

    @cached_property
    def _key(self) -> bytes:
        return privacy.pseudonym_key(self.folder)

    @cached_property
    def _pieces_of_names(self) -> set[str]:
        """Topics that only come of splitting an account's name in a list's name: "JaneDoe fans" gives jane and doe."""
        with database.reading(self.folder) as db:
            lists = [name for (name,) in db.execute("SELECT DISTINCT name FROM lists WHERE name != ''").fetchall()]
        parts = [_parts(name) for name in lists]
        names = {name: split for name in self._names_among(chain(*parts)) if len(split := topics_of(name)) > 1}
        pieces = set(chain(*names.values()))
        for name, own in zip(lists if pieces else [], parts, strict=False):
            pieces -= set(topics_of(name)) - set(chain(*(names[part] for part in own if part in names)))
        return pieces

    def _keyed(self, kind: str, texts: list[str]) -> pd.Index:
        digests = b"".join(hmac.digest(self._key, f"{kind}:{text}".encode(), "sha256") for text in texts)
        numbers = np.frombuffer(digests, "<u2").reshape(-1, 16)[:, :_LENGTH]
        letters = np.frombuffer(_LETTERS.encode(), np.uint8)[numbers % len(_LETTERS)]
        return f"{kind}-" + pd.Index(letters.view(f"S{_LENGTH}").ravel().astype(str), dtype="str")

    def _names_among(self, candidates: Iterable[str]) -> set[str]:
        # A small number is a count or a year, even where ids are row numbers.
        wanted = [text for text in set(candidates) if not re.fullmatch(r"[\d.]{1,4}|\w", text)]
        if not wanted:
            return set()
        with database.reading(self.folder) as db:
            db.register("candidates", pa.table({"candidate": wanted}))
            mentioned = ""
            if corrections.stands_in(db):
                derive_listings(db)
                mentioned = "UNION ALL SELECT regexp_extract(member_id, '@(.*)', 1) FROM stand_ins"
            return {name for (name,) in db.execute(_KNOWN_NAMES.format(mentioned)).fetchall()}


def _parts(text: str) -> set[str]:
    """What may be an id, a handle or a full name in it."""
    words = re.findall(r"[\w.'’-]+", text)
    runs = (" ".join(words[start : start + length]) for length in (2, 3, 4) for start in range(len(words) - length + 1))
    runs = (re.sub(r"(['’]s|\.)$", "", run) for run in runs)
    return {text, *re.findall(_TOKEN, text), *re.findall(r"\w+", text), *runs}


def _metropolitan(places: pd.Series) -> pd.Series:
    from knownfor.geo.cities import cities

    # Two cells of one city are told apart by a point in brackets.
    text = places.astype("str").str.replace(rf" \({_POINT}\)$", "", regex=True)
    return text.where(text.isin(cities().label[cities().metro == cities().index]))


def _shuffled(table: pd.DataFrame) -> pd.DataFrame:
    """Keeps the measure that the rows were sorted by, if there is one. Pseudonyms settle the rest, and tied ranks."""
    accounts = [name for name in allowed.ACCOUNTS if name in table]
    rising = {}
    for name, values in table.select_dtypes("number").items():
        if values.is_monotonic_increasing != values.is_monotonic_decreasing:
            rising[name] = values.is_monotonic_increasing
            break
    if {"rank", "score", "expert_id"} <= set(table):
        tied = [name for name in ("account_id", "score") if name in table]
        ranks = table.sort_values([*tied, "rank"])["rank"].to_numpy()
        table = table.sort_values([*tied, "expert_id"]).assign(rank=ranks)
    for name in (accounts[0], *(["rank"] if "rank" in table else []), *accounts[1:]):
        rising.setdefault(name, True)
    return table.sort_values(list(rising), ascending=list(rising.values()), kind="stable", ignore_index=True)
