import random
import subprocess
import sys

import duckdb
import pandas as pd
import pyarrow as pa
import pytest

from builders import posts
from knownfor.features.account_words import AccountWords
from knownfor.text import grammar
from knownfor.text.tokens import tokens_of

MENTIONS = {
    "thanks @Ann.": ["ann"],
    "@ann.Great work, @bo.It is": ["ann", "bo"],
    "@ann.bsky.social, @my-name.bsky.social.": ["ann.bsky.social", "my-name.bsky.social"],
    "@ann.bsky.social.Great @ann.bsky.team": ["ann.bsky.social", "ann.bsky.team"],
    "@example.com @example.gov.it @ann.community": ["example.com", "example.gov.it", "ann"],
    "@ann@example.org. @a.b-c@toot.cafe": ["ann@example.org", "a.b-c@toot.cafe"],
    "ann@example.org josé@example.org amig@s": [],
    "https://example.org/?u=@ann example.org/@ann": [],
    "@ann/@bo .@cy-ish (＠Di)": ["ann", "bo", "cy", "di"],
    "@ann.pic.twitter.com/abc": ["ann"],
    "こんにちは@annさん @bo님 و@cy": ["ann", "bo", "cy"],
    "@José @مستخدم3": ["josé", "مستخدم3"],
    "meet @ noon": [],
}
HASHTAGS = {
    "#One, ＃ＴＷＯ/#2a": ["#one", "#two", "#2a"],
    "#1 a#b &#x27; #️⃣ https://example.org/#top": [],
    "原発に#脱原発 #\u200fمصر": ["#脱原発", "#مصر"],
    "#Col·legi· #צה״ל #בית־ספר #ג׳ורג׳ #a-b": ["#col·legi", "#צה״ל", "#בית־ספר", "#ג׳ורג׳", "#a"],
    "#東京～大阪 #3・11から #བོད་ཡིག": ["#東京〜大阪", "#3・11から", "#བོད་ཡིག"],
}
FRAGMENTS = [
    *"####＃@@＠    \n./-_:,1é·İ日한ب\u200f\u200c\u0301👍",
    *["ann", "Bo", ".org", ".bsky.social", "https://t.co/", " www.", "HTTP://", "&#x27;", "&amp;", "#️⃣"],
]


@pytest.fixture(scope="module")
def random_texts():
    rng = random.Random(0)
    return ["".join(rng.choices(FRAGMENTS, k=rng.randint(0, 8))) for _ in range(20_000)]


def in_sql(expression, texts):
    with duckdb.connect() as db:
        db.register("texts", pa.table({"text": texts}))
        return [value for (value,) in db.execute(f"SELECT {expression} FROM texts").fetchall()]


@pytest.mark.parametrize("text", MENTIONS)
def test_mentions(text):
    assert [mention.handle for mention in grammar.mentions_in(text)] == MENTIONS[text]


@pytest.mark.parametrize("text", HASHTAGS)
def test_hashtags(text):
    assert grammar.hashtags_in(text) == HASHTAGS[text]


@pytest.mark.parametrize(
    "spellings",
    [
        "İstanbul İSTANBUL istanbul",
        "ışık IŞIK Işık",
        "οδός ΟΔΟΣ Οδός",
        "ταΐζω ΤΑΪΖΩ",
        "ἀγορᾶς ΑΓΟΡΑΣ",
        "كيف کیف",
        "۱۴۰۳ ١٤٠٣",
    ],
)
def test_one_word_has_one_spelling_which_folding_again_keeps(spellings):
    [folded] = set(map(grammar.fold, spellings.split()))
    assert grammar.fold(folded) == folded


def test_words_that_differ_by_a_letter_stay_apart():
    assert len(set(map(grammar.fold, ["año", "ano", "мой", "мои", "şan", "san", "کل", "گل"]))) == 8


def test_sql_folds_a_handle_as_python_does():
    handles = ["Ann", "İpek", "Işık", "Νίκος", "کیان", "José"]
    assert in_sql(grammar.sql_folded("text"), handles) == list(map(grammar.fold, handles))


def test_a_mention_keeps_what_is_joined_to_it():
    assert grammar.mentions_in("@Ann.Marie!") == [("ann", "ann.marie")]


def test_links_and_their_domains():
    links = grammar.links_in("See (https://WWW.Example.org:80/A?b=1), www.example.com. Awww.so http://[ http://")
    assert links[:2] == ["https://WWW.Example.org:80/A?b=1", "www.example.com"]
    assert [grammar.link_domain(link) for link in links] == ["example.org", "example.com", None, None]


def test_typed_hashtags():
    assert grammar.typed_hashtags("#B, a、＃Ｃ #b") == ["a", "b", "c"]


def test_sql_finds_a_hashtag_where_python_does(random_texts):
    found = in_sql(grammar.sql_has_hashtag("text"), random_texts)
    assert 1000 < sum(found) < len(found) - 1000
    assert [text for text, has in zip(random_texts, found, strict=True) if has != bool(grammar.hashtags_in(text))] == []


@pytest.mark.parametrize(
    ("pieces_with", "read"),
    [(grammar.sql_pieces_with_hashtags, grammar.hashtags_in), (grammar.sql_pieces_with_mentions, grammar.mentions_in)],
)
def test_the_pieces_that_sql_cuts_out_lose_nothing(random_texts, pieces_with, read):
    for text, pieces in zip(random_texts, in_sql(pieces_with("text"), random_texts), strict=True):
        assert [found for piece in pieces for found in read(piece)] == read(text), text


def test_the_tokeniser_finds_the_same_hashtags_and_mentions(random_texts):
    for text in [*random_texts, *MENTIONS, *HASHTAGS]:
        tokens = tokens_of(text)
        assert [token for token in tokens if token[0] == "#"] == grammar.hashtags_in(text), text
        handles = [mention.handle for mention in grammar.mentions_in(text)]
        assert [token[1:] for token in tokens if token[0] == "@"] == handles, text


def test_the_grammar_needs_no_numba():
    program = "import sys, knownfor.text.grammar; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.parametrize("handle", ["ann.bsky.social", "ann@example.org", "ann.org"])
def test_a_mention_credits_only_the_account_with_the_whole_handle(workspace, handle):
    workspace.import_data(
        pd.DataFrame({"account_id": ["writer", "meant", "stranger"], "handle": ["bo", handle, "ann"]}),
        posts(("writer", f"Ask @{handle}.", None, None)),
    )
    data = workspace.dataset("posts", "profiles")
    assert list(data.accounts.ids[AccountWords(data).naming_texts.sum(axis=1) > 0]) == ["meant"]

    workspace.stand_in(True)
    data = workspace.dataset("listings")
    assert list(data.accounts.ids[data.listings.member]) == ["meant"]
