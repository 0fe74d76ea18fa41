"""The look that all Plotly charts share."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st


def show(figure: go.Figure, key: str, description: str, height: int = 340, **arguments: Any) -> Any:
    figure.update_layout(
        height=height,
        margin={"l": 0, "r": 8, "t": 8, "b": 0},
        legend={"orientation": "h", "yanchor": "bottom", "y": 1.01, "x": 0, "title": None, "traceorder": "normal"},
        hoverlabel={"namelength": -1},
        dragmode=False,
    )
    figure.update_xaxes(automargin=True)
    figure.update_yaxes(automargin=True)
    config = {"displaylogo": False, "modeBarButtons": [["toImage"]], "toImageButtonOptions": {"format": "svg"}}
    return st.plotly_chart(figure, key=key, config=config, alt=description, **arguments)
