import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfTransformer

from knownfor.text.tfidf import count_terms, tfidf
from knownfor.text.tokens import tokenise, tokens_of
from knownfor.text.topics import topics_of

TOKENS = {
    "Don’t #EndIt, @Some_One!": ["don't", "#endit", "@some_one"],
    "see https://t.co/x#frag (www.a.org/#b) &amp; me@b.org": ["see", "me", "b", "org"],
    "#2A is #1 ＃ＦＵＬＬ": ["#2a", "is", "1", "#full"],
    "Straße #Grün 👍🏽🇩🇪": ["strasse", "#grün", "👍", "🇩🇪"],
    "原発に#脱原発 abc東": ["原", "発", "に", "#脱原発", "abc", "東"],
    "#مصر हिन्दी": ["#مصر", "हिन्दी"],
    "": [],
}


@pytest.mark.parametrize("text", TOKENS)
def test_tokens(text):
    assert tokens_of(text) == TOKENS[text]


def test_tokenising_many_texts_agrees_with_one_at_a_time():
    tokens = tokenise(pd.Series(list(TOKENS)))
    assert [list(tokens.vocabulary[own]) for own in np.split(tokens.token, tokens.starts[1:-1])] == list(
        TOKENS.values()
    )


def test_terms_are_words_and_pairs_within_a_post_used_three_times():
    tokens = tokenise(pd.Series(["gun the control", "gun control gun", "control rare", "gun control"]))
    terms = count_terms(tokens)
    words = [*tokens.vocabulary, ""]
    counts = {
        f"{words[a]} {words[b]}".strip(): n
        for a, b, n in zip(terms.first, terms.second, terms.counts.sum(axis=0), strict=True)
    }
    assert counts == {"gun": 4, "control": 4, "gun control": 3}
    expected = TfidfTransformer(sublinear_tf=True).fit_transform(terms.counts.toarray())
    np.testing.assert_allclose(tfidf(terms.counts).toarray(), expected.toarray(), rtol=1e-5)


@pytest.mark.parametrize(
    ("name", "topics"),
    [
        ("SF-Foodies", ("sf", "foodies")),
        ("foodPeople", ("food",)),
        ("My tech list 2", ("tech",)),
        ("NYCFood_food", ("nyc", "food")),
        ("Kids' R&B, C++ & iPhone", ("kids", "r&b", "c++", "iphone")),
        ("Música 🎵", ("música",)),
        ("ニュース", ("ニュース",)),
        ("ITニュースと音楽関連のリスト", ("it", "ニュース", "音楽")),
        ("好きなギタリスト", ("ギタリスト",)),
        ("Мой список: Наука", ("наука",)),
        ("Mis amigos de LA", ("amigos", "la")),
        ("MyTechList2", ("tech",)),
        ("SocialMedia / Hip-Hop in New York", ("social media", "hip hop", "new york")),
        ("YouTubers I'm following", ("youtubers",)),
        ("C# and web3 #devs", ("c#", "web3", "devs")),
        ("[erased] on food", ("food",)),
    ],
)
def test_topics(name, topics):
    assert topics_of(name) == topics


def test_working_in_parts_changes_no_token_or_term(monkeypatch):
    rng = np.random.default_rng(0)
    texts = pd.Series([" ".join(rng.choice(["the", "a1", "b2", "#c", "d4", f"r{at}"], at % 7)) for at in range(200)])
    whole = tokenise(texts)
    terms = count_terms(whole)
    monkeypatch.setattr("knownfor.text.tokens._TEXTS_AT_ONCE", 17)
    parted = tokenise(texts)
    assert len(parted.parts()) == 12
    for once, in_parts in ((whole, parted), (terms, count_terms(parted))):
        np.testing.assert_equal(in_parts.packed(), once.packed())
