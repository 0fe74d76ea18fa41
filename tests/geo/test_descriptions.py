import pytest

from knownfor.geo.descriptions import described_place

STATED = {
    "Nantes, France": [
        "Boulangère 📍 Nantes",
        "📍Nantes | elle",
        "Nantes 📍",
        "Photographe basée à Nantes.",
        "📍 nantes 🥐",
    ],
    "Denver, CO": [
        "Reporter based in Denver, CO. Views mine",
        "Born in Chicago, living in Denver with two cats",
        "Denver-based potter. Paris Hilton fan",
        "Freelance Denver-based potter",
        "dad. based in denver. tired",
        "Location: Denver\nMood: fine",
        "Based in Denver and loving it 📍 Colorado",
    ],
    "St. Louis, MO": ["Nurse who lives in St. Louis. Go Cards"],
    "Washington, DC": ["Based in Washington, D.C. Opinions are mine"],
    "Leipzig, Germany": ["Lehrerin, lebt in Leipzig und mag Züge"],
    "Recife, Brazil": ["moro em Recife 🌴"],
    "Sapporo, Japan": ["猫が好き。札幌在住です"],
}
UNSTATED = [
    "Paris Hilton fan, born in Chicago",
    "Writes about Berlin",
    "Formerly based in Boston",
    "I used to live in Denver",
    "Dreaming of living in Tokyo",
    "News for people living in Glasgow",
    "Engineer at a Seattle-based bakery",
    "Based in London and Paris",
    "London and Paris based painter",
    "📍 Nantes ✈️ Tokyo",
    "📍 Nantes / Lille",
    "📍 Nantes 📍 Lille",
    "Based in Springfield",
    "Living in harmony",
    "Living in Paradise",
    "Living in Paris Hilton's shadow",
    "Evidence-based policy. Plant-based food",
    "Catch us live in Boston on Friday",
    "📍 the moon",
]


@pytest.mark.parametrize("town", STATED)
def test_a_town_beside_a_cue(town):
    found = {text: (described_place(text) or [None])[0] for text in STATED[town]}
    assert found == dict.fromkeys(STATED[town], town)


def test_other_mentions_and_doubts_place_nobody():
    assert {text: place.name for text in UNSTATED if (place := described_place(text))} == {}


def test_a_region_in_the_location_text_must_hold_the_town():
    assert described_place("based in Denver", "Colorado").name == "Denver, CO"
    assert described_place("based in Denver", "the moon").name == "Denver, CO"
    assert described_place("based in Denver", "Germany") is None
