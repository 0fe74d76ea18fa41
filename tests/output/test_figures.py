import subprocess
import sys
import tomllib
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from builders import listings
from knownfor.insights.locality.atlas import Atlas
from knownfor.output.figures.atlas import MEASURES, extremes
from knownfor.output.figures.columns import Column, labelled
from knownfor.output.figures.palette import DARK, LIGHT
from knownfor.output.figures.scales import Scale
from knownfor.output.figures.signals import leading_signals, score_parts


@pytest.mark.parametrize(("name", "palette"), [("light", LIGHT), ("dark", DARK)])
def test_the_palette_is_the_dashboard_s_theme(name, palette):
    config = tomllib.loads(
        (Path(__file__).parents[2] / "dashboard/knownfor_dashboard/.streamlit/config.toml").read_text()
    )
    theme = config["theme"][name]
    assert palette.ink == theme["textColor"]
    assert palette.paper == theme["backgroundColor"]
    assert palette.panel == theme["secondaryBackgroundColor"]
    assert palette.border == theme["borderColor"]
    assert palette.accent == theme["primaryColor"]
    assert list(palette.categories) == theme["chartCategoricalColors"]


def test_the_figures_load_no_drawing_library():
    program = """
import importlib, pkgutil, sys
from knownfor.output import figures
for module in pkgutil.iter_modules(figures.__path__, "knownfor.output.figures."):
    importlib.import_module(module.name)
sys.exit(bool({"plotly", "streamlit"} & set(sys.modules)))"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_a_scale_mixes_its_colours_stops_at_its_ends_and_marks_what_is_missing():
    scale = Scale("Miles", 1, 100, ["#000000", "#c8c8c8"], "#ff0000", logarithmic=True, number_format=".0f")
    colours = scale.rgb(pd.Series([0, 10, 1000, np.nan]))
    assert colours.tolist() == [[0, 0, 0], [100, 100, 100], [200, 200, 200], [255, 0, 0]]
    assert [tick.label for tick in scale.ticks()] == ["1", "3", "10", "30", "100"]
    assert scale.ticks()[2].position == pytest.approx(0.5)


@pytest.mark.parametrize(("greatest", "high"), [(4, 4), (4.1, 8), (1.2, 1.2), (270, 320), (np.nan, 0.0012)])
def test_a_scale_from_zero_ends_on_a_round_number(greatest, high):
    assert Scale.from_zero("Listings", pd.Series([greatest]), LIGHT).high == pytest.approx(high)


def test_thin_cells_do_not_stretch_the_atlas_s_scale():
    cells = pd.DataFrame({"experts": [5] * 10 + [1, 1], "entropy": [*np.linspace(1, 3, 10), 0, 9]})
    entropy = MEASURES["Entropy"]
    labels = [tick.label for tick in entropy.scale(entropy.well_founded(cells), LIGHT).ticks()]
    assert labels == ["≤1", "1.5", "2", "2.5", "≥3"]
    assert entropy.scale(entropy.well_founded(cells.tail(3)), LIGHT).high == 9


def test_a_scale_uses_its_range_and_has_round_ticks():
    scale = Scale.fitting("Entropy", pd.Series([0.93, 2.04]), LIGHT)
    assert (scale.low, scale.high) == pytest.approx((0.8, 2.2))
    assert [tick.label for tick in scale.ticks()] == ["1", "1.5", "2"]


def test_two_curators_make_nobody_most_local_or_most_far_reaching(workspace):
    experts = ["a", "b", "c", "d"]
    accounts = pd.DataFrame({"account_id": ["ann", "bob", *experts], "latitude": [30, 30, 31, 32, 33, 34]})
    workspace.import_data(accounts.assign(longitude=-100), listings(*product(["ann", "bob"], experts)))
    local, wide = extremes(Atlas(workspace.dataset("listings")), 8)
    assert (len(local.table), len(wide.table)) == (0, 0)
    assert "0 of 4 experts" in local.explanation


def test_the_parts_add_up_to_the_score_even_with_a_signal_that_has_no_name_yet():
    table = pd.DataFrame({"from_word_use": [2.0, 0.5], "from_region": [-1.0, 1.0], "from_text": 0.0})
    parts = score_parts(table, ["first", "second"], LIGHT)
    assert [swatch.name for swatch in parts.key] == ["Place", "Word use"]
    assert sum(series.values for series in parts.series).tolist() == [1, 1.5]


def test_a_signal_has_one_colour_in_every_chart():
    table = pd.DataFrame({"from_popularity": [1.0, 1, 1, 1], "from_region": [2.0, 2, 2, 0]})
    leading = leading_signals(table, DARK)
    assert set(leading.key) == set(score_parts(table, list("abcd"), DARK).key)
    assert leading.labels == ["Place", "Popularity"]
    assert sum(series.values for series in leading.series).tolist() == [0.75, 0.25]


def test_numbers_are_written_with_a_true_minus_and_never_as_minus_zero():
    written = [Column("Score", 2).format(value) for value in (-1234.5, -0.001, np.nan)]
    assert written == ["−1,234.50", "0.00", "–"]
    assert Column("Share", 1, percent=True).format(0.004) == "0.4%"


def test_a_table_names_accounts_as_the_dataset_does(workspace):
    workspace.import_data(pd.DataFrame({"account_id": ["1", "2", "3"], "handle": ["ann", "@bob", None]}))
    labels = list(labelled(workspace.accounts()).label)
    assert labels == list(workspace.dataset().accounts.labels) == ["@ann", "@bob", "3"]
