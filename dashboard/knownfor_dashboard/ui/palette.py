"""The colours of the theme that the browser shows. They are those of the report's figures."""

import streamlit as st

from knownfor.output.figures.palette import DARK, LIGHT, Palette, rgba

__all__ = ["category", "current", "ink", "muted", "paper", "rgba", "side_colour", "theme_colour", "tints"]


def current() -> Palette:
    return DARK if st.context.theme.type == "dark" else LIGHT


def ink() -> str:
    return current().ink


def muted() -> str:
    return current().muted


def paper() -> str:
    return current().paper


def category(number: int) -> str:
    return current().category(number)


def theme_colour(number: int) -> str:
    return current().theme_colour(number)


def side_colour(side: int) -> str:
    return current().side_colour(side)


def tints() -> list[str]:
    return list(current().tints)
