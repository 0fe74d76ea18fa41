"""Phrases and boilerplate, learnt from all lists' names together."""

import pytest

from knownfor.text.list_names import topics_of_names


def topics(names, corrected=()):
    """`names` are parted by semicolons, and each has a curator of its own."""
    curators = {}
    for curator, name in enumerate(names.split("; ")):
        curators.setdefault(name, set()).add(curator)
    return {topic for own in topics_of_names(curators, corrected).values() for topic in own}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("EcologyStarterPack; Bluesky Historians starter-pack; Kit de démarrage vélo", "ecology, historians, vélo"),
        ("Sourdough starter; Wolf pack; Kickstarter pack", "sourdough, starter, wolf, pack, kickstarter"),
        ("生態学スターターパック", "生態学"),
        ("Political Science; political-science people; #politicalscience", "political science"),
        ("Marine biology; Marine Biology 2; Biology; Biology; Biology", "marine biology, biology"),
        (
            "Derechos humanos; Lista derechos humanos; Мировая политика; Мировая политика 2",
            "derechos humanos, мировая политика",
        ),
        ("Natural language processing; Best natural language processing", "natural language processing"),
        ("New Orleans; New Orleans; New Orleans; New Orleans; New Orleans", "new orleans"),
        ("Austin food; Austin Food; NYC food; NYC-Food", "austin, nyc, food"),
        ("Food, wine; Food / wine; Food - wine; Food and wine", "food, wine"),
        ("Food wine; Wine food; food wine; wine food", "food, wine"),
        ("Jazz blues; jazz blues; Jazz; Blues", "jazz, blues"),
        ("Climate scientists; climate scientists; Climate; Climate; Climate", "climate, scientists"),
    ],
)
def test_phrases(names, expected):
    assert topics(names) == set(expected.split(", "))


def test_one_curator_s_habit_is_no_phrase():
    assert topics_of_names({"Deep dives": {1}, "My deep dives": {1}})["Deep dives"] == ("deep", "dives")


def test_a_phrase_keeps_its_place_in_a_broad_topic():
    learnt = topics_of_names({"Local news": {1, 2, 3}, "News": set(range(9))})
    assert learnt["Local news"] == ("local news", "news")


SUBJECTS = ["ekologia", "historia", "kemia", "musiikki", "ruoka", "urheilu"]


@pytest.mark.parametrize(
    "names",
    [
        [f"{subject} aloituspaketti" for subject in SUBJECTS * 3],
        [f"Pakiet startowy {subject}" for subject in SUBJECTS],
        [f"{subject} voices" for subject in SUBJECTS] + SUBJECTS,
    ],
)
def test_boilerplate_is_learnt_in_any_language(names):
    assert topics("; ".join(names)) == set(SUBJECTS)


@pytest.mark.parametrize(
    ("others", "word"),
    [
        ("Austin Boston Chicago Denver Madrid NYC", "comida"),
        ("data plant soil sport food marine", "science"),
    ],
)
def test_the_subject_of_a_whole_study_is_no_boilerplate(others, word):
    assert word in topics("; ".join(f"{other} {word}" for other in others.split()))


def test_a_corrected_topic_stays_one():
    names = "Political Science starter pack; Political Science; Marine biology"
    assert topics(names, ["Starter", "political"]) == {"starter", "political", "science", "marine", "biology"}
    assert topics(names, ["marine biology"]) == {"political science", "marine biology"}
