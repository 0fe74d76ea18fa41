import tomllib
from pathlib import Path

import pytest

from knownfor.output.figures.palette import DARK, LIGHT


@pytest.mark.parametrize(("name", "palette"), [("light", LIGHT), ("dark", DARK)])
def test_the_palette_is_the_dashboard_s_theme(name, palette):
    config = tomllib.loads((Path(__file__).parents[2] / ".streamlit/config.toml").read_text())
    theme = config["theme"][name]
    assert palette.ink == theme["textColor"]
    assert palette.paper == theme["backgroundColor"]
    assert palette.panel == theme["secondaryBackgroundColor"]
    assert palette.border == theme["borderColor"]
    assert palette.accent == theme["primaryColor"]
    assert list(palette.categories) == theme["chartCategoricalColors"]
