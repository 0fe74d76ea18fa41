"""Reading many names at once gives what reading them one by one does."""

from knownfor.text import bearers, names

TEXTS = ["NYCFood_2", "", "a\0b", "🐟Kovalík", "𝓜𝓲𝓻𝓪 Straße", "McDonaldJR", "山田太郎", "x\ny"]


def test_many_texts_are_spelt_and_divided_as_one_is():
    assert names.spellings_of(TEXTS) == [names.spelling_of(text) for text in TEXTS]
    owners, words = names.words_of_each(TEXTS)
    for at, text in enumerate(TEXTS):
        own = [word for owner, word in zip(owners, words, strict=True) if owner == at]
        assert names.spellings_of(own) == names.words_of(text)


def test_a_display_name_is_whole_in_either_order_and_its_ordinary_words_are_no_parts():
    rows = bearers.spellings_of_display_names(["Food", "🐟 Mira Kovalík #vote"]).to_pylist()
    assert {(row["row"], row["spelling"], row["is_whole"]) for row in rows} == {
        (1, "mirakovalik", True),
        (1, "kovalikmira", True),
        (1, "mira", False),
        (1, "kovalik", False),
    }
