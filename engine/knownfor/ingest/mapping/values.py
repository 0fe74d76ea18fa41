"""What a column holds, judged by its first values and by the words in its name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from knownfor.ingest.mapping.completions import ZONE
from knownfor.ingest.mapping.conversions import MISSING_MARKS
from knownfor.ingest.mapping.escapes import unescaped
from knownfor.ingest.mapping.names import words
from knownfor.ingest.mapping.post_links import POST_LINK

# Words of a column's name, in the languages in which analysts most often write one.
PERSON = (
    r"user|author|autor|auteur|poster|posted by|handle|account|screen|nick|tweeter|tweep|sender|writer|creator|person"
    r"|speaker|\b(?:who|by|from|wer|qui|quien|quién|quem|chi|wie|vem|kto|kim|кто)\b|nutzer|konto|verfasser|usuari|usuári"
    r"|cuenta|\bconta\b|compte|utilisateur|pseudo|utente|gebruiker|användare|bruger|bruker|käyttäjä|użytkownik|kullanıcı"
    r"|yazar|pengguna|akun|автор|пользовател|користувач|χρήστ|مستخدم|حساب|کاربر|用户|作者|ユーザ|投稿者|사용자|작성자"
)
POST = (
    r"text|tweet|tuit|post|toot|skeet|status|message|content|body|caption|comment|sentence|inhalt|beitrag|nachricht"
    r"|mensaje|mensagem|messaggio|conten|conteúdo|publica|testo|tekst|bericht|inlägg|treść|metin|içerik|teks|текст"
    r"|сообщен|пост|κείμεν|نص|متن|内容|正文|本文|投稿|내용"
)
BIO = r"\bbio|descri|about|beschr|opis|описан|简介|自己紹介|summary"
PLACE = (
    r"\bloc(?:at|al|$)|city|town|\bhome\b|\b(?:wohn|stand)?ort\b|stadt|ville|lieu|ciudad|ubicaci|cidade|città|luogo"
    r"|plaats|\bstad\b|miasto|lokal|lokasi|kota|şehir|konum|город|місто|местопол|مدينة|موقع|位置|所在|場所|지역"
)
NOT_ITS_OWN = (
    r"repl|mention|quot|retweet|repost|reblog|parent|root|target|\bto\b|conversation|thread|original|expanded|media"
    r"|image|photo|coder|annotat|rater|label|query|search|keyword|translat|clean|\bnotes?\b|mail"
)
"""The column is about another post or person, or about the study."""
NOT_POSTING_TIME = r"collect|scrap|crawl|fetch|retriev|download|export|updat|edit|modif|index|access|birth|delet"
CURATOR = r"[ck]urat|owner|creator|maker"
_TIME = r"time|dat[aeu]|creat|posted|when|\bts\b|unix|epoch|zeit|fecha|hora"
SIGN_UP = r"join|regist|sign ?up|since|(?:user|account|author|profile).*creat"

_HANDLE = r"[A-Za-z0-9_][A-Za-z0-9_.-]{1,39}"
_SURE_ACCOUNT = (
    rf"@{_HANDLE}(?:@[\w.-]+)?|did:(?:plc|web):\S+|[\w-]+\.bsky\.social|u/{_HANDLE}"
    r"|(?:https?://)?(?:(?:www\.)?(?:twitter|x)\.com/\w+|bsky\.app/profile/[^/]+|[\w.-]+/@[\w.-]+)/?"
)
_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?"
_DATE = (
    r"(?:(?:19|20)\d\d ?[-/.年년] ?\d\d? ?[-/.月월] ?\d\d?|\d\d?[-/.]\d\d?[-/.](?:19|20)?\d\d)(?![\d.]\d).{0,36}"
    r"|(?=.{8,48}$)(?=.*\b\d\d?(?:\b|st|nd|rd|th))(?=.*[^\W\d])(?:\S+ ){2,6}(?:19|20)\d\d\b(?:,? \S+){0,4}"
)
_UNIX_TIME = r"1[1-9]\d{8}(?:\d{3}|\.\d+)?"
_UNSPACED_TEXT = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff\u0e00-\u0e7f]{6}")
_MOST = 0.9
_SOME = 0.1
_PLACES_TRIED = 30
_PLACED_SHARE = 0.5
_LONGEST_PLACE = 60


@dataclass(frozen=True, eq=False)
class Column:
    at: int
    name: str
    rows: Sequence[Sequence[str]]

    @cached_property
    def cells(self) -> list[str]:
        """One for each row, empty where a value is missing."""
        cells = (unescaped(row[self.at]).strip() if self.at < len(row) else "" for row in self.rows)
        return ["" if cell.lower() in MISSING_MARKS else cell for cell in cells]

    @cached_property
    def values(self) -> list[str]:
        return list(filter(None, self.cells))

    def says(self, *hints: str) -> bool:
        return any(re.search(hint, words(self.name)) for hint in hints)

    def share(self, pattern: str) -> float:
        matches = re.compile(pattern, re.DOTALL).fullmatch
        return sum(bool(matches(value)) for value in self.values) / max(len(self.values), 1)

    def holds(self, pattern: str) -> bool:
        """One odd value among a few does not change what a column is."""
        odd = round((1 - self.share(pattern)) * len(self.values))
        return 2 * odd < len(self.values) and odd <= max(len(self.values) > 3, (1 - _MOST) * len(self.values))

    @property
    def is_filled(self) -> bool:
        return 2 * len(self.values) > len(self.rows)

    @property
    def repeats(self) -> bool:
        return len(set(self.values)) < len(self.values)

    @property
    def is_post_links(self) -> bool:
        return self.holds(POST_LINK)

    @property
    def is_numbers(self) -> bool:
        return self.holds(r"\d+(?:\.0)?")

    @property
    def is_flags_or_counts(self) -> bool:
        """Such as `retweeted` and `following` hold in a profile. In an edge list they hold accounts."""
        is_count = self.says(r"^(?:retweeted|reposted|following|follows)$") and self.holds(r"\d{1,6}")
        return is_count or self.holds("(?i)true|false|yes|no")

    @property
    def is_clock_times(self) -> bool:
        return self.holds(_CLOCK)

    @property
    def is_zones(self) -> bool:
        # Without its sign, 300 under this name may as well be minutes.
        is_unclear = self.says("offset") and self.share(r"-?[1-9]\d\d") > 0
        return self.holds(ZONE) and not is_unclear

    @property
    def is_times(self) -> bool:
        """Ten digits may as well be an id."""
        return self.holds(_DATE) or (self.says(_TIME) and self.holds(_UNIX_TIME))

    @property
    def is_surely_accounts(self) -> bool:
        """Handles with their @, DIDs, or links to profiles."""
        return self.holds(_SURE_ACCOUNT)

    @property
    def is_handles(self) -> bool:
        """A bare word may be a language or a label, so it needs a telling name or the look of a handle."""
        if self.is_surely_accounts:
            return True
        if not self.holds(rf"(?=.*[A-Za-z]){_HANDLE}(?:@[\w.-]+)?") or self.is_times:
            return False
        if self.says(
            r"lang|type|verif|protect|colou?r|gender|categor|zone|count\b|country|source|site|url", PLACE, BIO
        ):
            return False
        if self.says(PERSON):
            return not self.holds("(?i)true|false|yes|no")
        stems = {re.sub(r"\d+", "", value) for value in self.values}
        is_varied = len(stems) > 2 and 3 * len(stems) > len(self.values) and len(set(map(len, self.values))) > 1
        return is_varied and not self.says(r"\bid\b|tag|topic") and self.share(r".*[a-z].*\d.*") >= 2 * _SOME

    @property
    def is_account_ids(self) -> bool:
        is_named_so = self.says(PERSON) and (self.says(r"id\b|\bn[or]\b") or " " not in words(self.name))
        return is_named_so and self.is_numbers

    @property
    def has_spaced_names(self) -> bool:
        """No platform allows a space in a handle."""
        return self.share(r"[^{]*\S\s+\S.*") >= _SOME

    @property
    def is_running_text(self) -> bool:
        if not self.values or self.is_times or self.holds(r"[\[{].*[\]}]|\S*://\S*"):
            return False
        least_words = 2 if self.says(POST) else 4
        long = sum(len(value.split()) >= least_words or bool(_UNSPACED_TEXT.search(value)) for value in self.values)
        is_varied = 3 * len(set(self.values)) > len(self.values)
        return 2 * long >= len(self.values) and (is_varied or self.says(POST))

    @property
    def is_places(self) -> bool:
        from knownfor.geo.geocoder import geocode

        texts = list(dict.fromkeys(self.values))[:_PLACES_TRIED]
        if not self.holds(rf"(?=.*[^\W\d]).{{3,{_LONGEST_PLACE}}}") or self.is_times or self.holds(r"\S*[/@_]\S*"):
            return False
        return sum(geocode(text) is not None for text in texts) >= _PLACED_SHARE * len(texts)


def columns_of(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[Column]:
    return [Column(at, name, rows) for at, name in enumerate(header)]


def is_data(first_row: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Whether what stands in the header's place is like the rows below it: a time, an @handle, a link or numbers."""
    cells = [cell.strip() for cell in first_row]
    if all(cell.isdecimal() for cell in cells[:2]):
        return len(cells) > 1 and cells != [str(at) for at in range(len(cells))] and bool(rows)
    columns = columns_of(cells, rows)
    patterns = (_DATE, _SURE_ACCOUNT, POST_LINK, r"\d{9,}")
    return any(re.fullmatch(kind, column.name) and column.holds(kind) for column in columns for kind in patterns)
