"""GEXF 1.2, as Gephi and networkx read it: a directed, weighted network whose nodes have attributes."""

import re

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_float_dtype, is_integer_dtype

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
# XML 1.0 cannot hold control characters even as entities, so they are spelt out.
_SPECIAL = '[&<>"\x00-\x1f\ufffe\uffff]'


def gexf(nodes: pd.DataFrame, edges: pd.DataFrame) -> bytes:
    """`nodes` has account_id and any attributes; `edges` has source_id, target_id and weight."""
    attributes = nodes.drop(columns="account_id").dropna(axis=1, how="all")
    description = _escaped(" ".join(edges.attrs.get("notes", [])))
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">',
        f"<meta><creator>Knownfor</creator><description>{description}</description></meta>",
        '<graph defaultedgetype="directed" mode="static">',
        '<attributes class="node">',
        *_attribute_lines(attributes),
        "</attributes>",
        "<nodes>",
        *_node_lines(nodes, attributes),
        "</nodes>",
        "<edges>",
        *_edge_lines(edges),
        "</edges>",
        "</graph></gexf>\n",
    ]
    return "\n".join(lines).encode()


def _attribute_lines(attributes: pd.DataFrame) -> list[str]:
    return [
        f'<attribute id="{at}" title="{name}" type="{_kind(values)}"/>'
        for at, (name, values) in enumerate(attributes.items())
    ]


def _node_lines(nodes: pd.DataFrame, attributes: pd.DataFrame) -> list[str]:
    labels = nodes.handle.fillna(nodes.account_id) if "handle" in nodes else nodes.account_id
    lines = '<node id="' + _text(nodes.account_id) + '" label="' + _text(labels) + '"><attvalues>'
    for at, (_, values) in enumerate(attributes.items()):
        text = _text(values).str.lower() if is_bool_dtype(values) else _text(values)
        lines += (f'<attvalue for="{at}" value="' + text + '"/>').where(values.notna(), "")
    closed: list[str] = (lines + "</attvalues></node>").tolist()
    return closed


def _edge_lines(edges: pd.DataFrame) -> list[str]:
    numbers = _text(pd.Series(np.arange(len(edges)), edges.index))
    ends = '" source="' + _text(edges.source_id) + '" target="' + _text(edges.target_id)
    lines: list[str] = ('<edge id="' + numbers + ends + '" weight="' + _text(edges.weight) + '"/>').tolist()
    return lines


def _kind(values: pd.Series) -> str:
    kinds = {"boolean": is_bool_dtype, "integer": is_integer_dtype, "double": is_float_dtype}
    return next((name for name, fits in kinds.items() if fits(values)), "string")


def _text(values: pd.Series) -> pd.Series:
    text = values.astype("str")
    special = text.str.contains(_SPECIAL)
    return text.mask(special, text[special].map(_escaped)) if special.any() else text


def _escaped(text: str) -> str:
    return re.sub(_SPECIAL, lambda found: _ENTITIES.get(found[0], ascii(found[0])[1:-1]), text)
