"""The colours of the light and the dark theme. Each set can be told apart by colour-blind readers."""

from dataclasses import dataclass

# After Smith and van der Walt's inferno, without the ends that would vanish on the land.
_INFERNO = ("#4a1268", "#7b1f6c", "#a92e5e", "#d34743", "#ee7527", "#f8a93a", "#f7d978")
# Paul Tol's muted scheme without its indigo, which differs between the themes.
_TOL_MUTED = ("#88ccee", "#117733", "#ddcc77", "#cc6677", "#44aa99", "#aa4499", "#999933")


@dataclass(frozen=True)
class Palette:
    """Colours are written as #rrggbb. The first six fields repeat the theme in `.streamlit/config.toml`."""

    ink: str
    paper: str
    panel: str
    border: str
    accent: str
    categories: tuple[str, ...]
    """After Okabe and Ito. The last is grey."""

    muted: str
    """For what is missing, undetermined or beside the point."""
    rest: str
    """For the part of a bar that no named series takes."""
    themes: tuple[str, ...]
    """For the themes of a dispute. None is grey, which is kept for the `rest`."""
    pro: str
    anti: str
    """Green-blue and amber belong to no party."""
    even: str
    """Halfway between the two sides."""
    ramp: tuple[str, ...]
    """From low to high. High values stand out most against the paper."""
    tints: tuple[str, ...]
    """From low to high, for cells that hold numbers: the ink can be read on all of them."""
    land: str
    sea: str
    coast: str
    place_names: str

    def category(self, number: int) -> str:
        return self.categories[number % len(self.categories)]

    def theme_colour(self, number: int) -> str:
        return self.themes[number % len(self.themes)]

    def side_colour(self, side: int) -> str:
        """For 1 (pro), -1 (anti) or 0 (undetermined)."""
        return {1: self.pro, -1: self.anti, 0: self.muted}[side]

    @property
    def side_ramp(self) -> tuple[str, ...]:
        """From anti to pro."""
        return self.anti, self.even, self.pro


LIGHT = Palette(
    ink="#1d2329",
    paper="#ffffff",
    panel="#f5f4f0",
    border="#dedcd5",
    accent="#0b6e79",
    categories=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b5b95", "#777777"),
    muted="#8d949b",
    rest="#dcdad4",
    themes=("#332288", *_TOL_MUTED),
    pro="#0b7f8c",
    anti="#d2720a",
    even="#e4e2dc",
    ramp=_INFERNO[::-1],
    tints=("#f7f6f1", "#6fbcc4"),
    land="#fbfaf7",
    sea="#e3ebef",
    coast="#c3c6c6",
    place_names="#454e57",
)
DARK = Palette(
    ink="#e6e8ea",
    paper="#12161b",
    panel="#1c222a",
    border="#323a44",
    accent="#2a9aa6",
    categories=("#4ba3dd", "#f0803c", "#2fc296", "#e092bd", "#f0b63a", "#9ad4f5", "#a394d4", "#a0a0a0"),
    muted="#7c8690",
    rest="#39424c",
    themes=("#8f86e0", *_TOL_MUTED),
    pro="#3dbccb",
    anti="#f0a03c",
    even="#59626c",
    ramp=("#5b3596", *_INFERNO[1:], "#fbf3b9"),
    tints=("#1c222a", "#17707b"),
    land="#232a33",
    sea="#151b22",
    coast="#49535f",
    place_names="#c0c7ce",
)


def rgb(colour: str) -> list[int]:
    """Red, green and blue, each from 0 to 255."""
    return list(bytes.fromhex(colour.removeprefix("#")))


def rgba(colour: str, opacity: float = 1) -> list[int]:
    return [*rgb(colour), round(255 * opacity)]
