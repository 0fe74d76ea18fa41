import subprocess
import sys

import pandas as pd
import pytest

from builders import listings
from knownfor.core.errors import InputError
from knownfor.geo import geocoder
from knownfor.workspace.storage import derived


def geotags(author, *points):
    rows = [(author, f"post {at}", *point) for at, point in enumerate(points)]
    return pd.DataFrame(rows, columns=["author_id", "text", "latitude", "longitude"])


@pytest.fixture
def town(workspace):
    profiles = [
        ("given", "Austin, TX", 10.0, 20.0),
        ("posting", "Austin, TX", None, None),
        ("written", "austin, tx", None, None),
        ("wide", "Texas", None, None),
        ("joker", "The Moon", None, None),
    ]
    workspace.import_data(
        pd.DataFrame(profiles, columns=["account_id", "location", "latitude", "longitude"]),
        pd.concat([geotags("given", (1, 1)), geotags("posting", (48.5, 2.5))]),
        listings(("written", "posting"), ("wide", "posting")),
    )
    return workspace


def where(workspace):
    return (
        workspace.accounts()
        .set_index("account_id")[["latitude", "placed_by"]]
        .astype(object)
        .fillna(0)
        .T.to_dict("list")
    )


def test_the_best_evidence_places_each_account(town):
    assert where(town) == {
        "given": [10, "coordinates"],
        "posting": [48.5, "posts"],
        "written": [30.27, "profile"],
        "wide": [0, "profile"],
        "joker": [0, 0],
    }
    assert town.info()["located_accounts"] == town.dataset().accounts.located.sum() == 3
    assert list(town.place_sources().values()) == [1, 1, 1, 0, 0, 2, 1]
    assert town.locality().curators.tolist() == [1]
    first = town.places().iloc[0]
    assert (first.location, first.accounts, first.relying, first.place) == ("Austin, TX", 3, 1, "Austin, TX")


def test_a_description_is_the_last_evidence(workspace):
    profiles = {"bare": None, "joker": "The Moon", "wide": "Colorado", "abroad": "Germany", "written": "Austin, TX"}
    accounts = pd.DataFrame({"account_id": list(profiles), "location": list(profiles.values())})
    workspace.import_data(accounts.assign(description="Potter based in Denver"))
    in_denver = [39.74, "description"]
    placed = {"bare": in_denver, "joker": in_denver, "wide": in_denver}
    placed |= {"abroad": [0, "profile"], "written": [30.27, "profile"]}
    assert where(workspace) == placed
    assert workspace.place_sources()["description"] == 3
    workspace.correct_place("The Moon", None)
    workspace.correct_place("bare", "Boise", account=True)
    assert where(workspace) == placed | {"joker": [0, "corrected profile"], "bare": [43.61, "correction"]}


def test_the_centre_of_a_whole_country_or_region_places_nobody(workspace):
    profiles = [
        ("centre", "Australia", -24.7761, 134.755),
        ("state", "Texas", 31.2639, -98.5456),
        *[(f"capital {at}", "France", 48.8566, 2.3522) for at in range(3)],
        ("in a city", "USA", 41.8827, -87.6233),
        ("on a farm", "Nosuchville, Texas", 31.4, -98.9),
    ]
    accounts = pd.DataFrame(profiles, columns=["account_id", "location", "latitude", "longitude"])
    posters = pd.DataFrame({"account_id": ["a", "b"], "location": ["Brasil", "Brazil"]})
    workspace.import_data(accounts, posters, pd.concat([geotags(author, (-10.3333, -53.2)) for author in "ab"]))
    assert workspace.accounts().dropna(subset="latitude").account_id.tolist() == ["in a city", "on a farm"]


def test_an_account_is_shown_in_its_own_town(workspace):
    profiles = [
        ("written", "Hartford, CT", None, None),
        ("measured", None, 41.7637, -72.6851),
        ("both", "Cambridge, MA", 42.3601, -71.0589),
        ("moved", "Austin, TX", 42.3601, -71.0589),
    ]
    accounts = pd.DataFrame(profiles, columns=["account_id", "location", "latitude", "longitude"])
    workspace.import_data(accounts, listings(*[("written", member) for member in accounts.account_id[1:]]))
    workspace.import_data(listings(("measured", "written")))
    towns = {"written": "Hartford, CT", "measured": "Hartford, CT", "both": "Cambridge, MA", "moved": "Boston, MA"}
    assert workspace.locality().set_index("account_id").city.to_dict() == towns
    assert workspace.account("both").facts["city"] == "Cambridge, MA"


def test_places_that_other_code_saved_are_worked_out_again(town, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(derived, "code_digest", lambda: "an older version")
        patch.setattr(geocoder, "geocode_all", lambda texts: [geocoder.Place("Wrong", "town", 1, 1)] * len(texts))
        town.correct_place("The Moon", "Boise")
        assert where(town)["written"] == [1, "profile"]
    assert where(town)["written"] == [30.27, "profile"]
    assert where(town)["joker"] == [43.61, "corrected profile"]


def test_home_is_the_densest_cell_of_the_densest_cell(workspace):
    # The finest cell with most posts is on holiday, but the home region has more in all, and straddles a cell's edge.
    holiday, home = [(20.505, 20.505)] * 4, [(40.993, 5.504), (40.995, 5.506), (40.996, 5.508)]
    workspace.import_data(geotags("a", *holiday, *home, (40.2, 5.2), (40.4, 5.9), (41.001, 5.505)))
    assert workspace.accounts().loc[0, ["latitude", "longitude"]].tolist() == [40.995, 5.506]


def test_corrections_last_count_as_new_data_and_can_be_undone(town):
    before, fingerprint = where(town), town.fingerprint()
    town.correct_place("the moon", "Boise")
    town.correct_place("AUSTIN, TX", None)
    assert town.fingerprint() != fingerprint
    assert where(town) == before | {"joker": [43.61, "corrected profile"], "written": [0, "corrected profile"]}
    town.correct_place("given", "Ohio", account=True)
    assert where(town)["given"] == [0, "correction"]
    assert town.corrections().subject.tolist() == ["given", "austin, tx", "the moon"]

    town.restore_place("given", account=True)
    town.restore_place("Austin, TX")
    town.restore_place("The Moon")
    assert (where(town), town.fingerprint()) == (before, fingerprint)

    town.correct_place("The Moon", "1.5, 2.5")
    town.import_data(pd.DataFrame({"account_id": ["late"], "location": ["THE MOON"]}))
    assert where(town)["late"] == [1.5, "corrected profile"]


def test_mistaken_corrections_change_nothing(town):
    with pytest.raises(InputError, match="Did you mean The Moon"):
        town.correct_place("The Mon", "Boise")
    with pytest.raises(InputError, match="no town called"):
        town.correct_place("The Moon", "Xqzzy")
    with pytest.raises(InputError, match="not been corrected"):
        town.restore_place("Texas")
    assert town.corrections().empty


def test_places_are_cached_and_a_damaged_cache_is_rebuilt(town, monkeypatch):
    before = where(town)
    with monkeypatch.context() as patch:
        patch.delattr(geocoder, "geocode_all")
        assert where(town) == before
    for file in (town.folder / "cache").rglob("*.parquet"):
        file.write_text("damaged")
    assert where(town) == before


def test_counting_loads_no_heavy_library(town):
    script = "import sys, knownfor; print(knownfor.Workspace(sys.argv[1]).info()['located_accounts'], *sys.modules)"
    located, *modules = subprocess.check_output([sys.executable, "-c", script, town.folder], text=True).split()
    assert located == "3"
    assert {"numba", "sklearn", "streamlit", "scipy"}.isdisjoint(modules)
