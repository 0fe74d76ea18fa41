"""Choosing a task's model and its settings."""

from collections.abc import Sequence
from typing import Any, Literal, get_args, get_origin

import streamlit as st
from pydantic.fields import FieldInfo

from knownfor.core.errors import InputError
from knownfor.core.task import AnyTask
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.selections import ModelSelections
from knownfor_dashboard.ui import controls

_COLUMNS = 3
_SHOWN_FORM = "settings-form"


def model_meanings(task: AnyTask, names: Sequence[str] | None = None) -> str:
    return "\n".join(f"- **{name}**: {task.models[name].summary}" for name in names or task.models)


def choose_model(selected: ModelSelections, width: int = 170) -> str:
    task = selected.task
    meanings = model_meanings(task)
    return controls.choice("Model", list(task.models), selected.model, task.default_model, help=meanings, width=width)


def choose_settings(selected: ModelSelections, model: str) -> tuple[dict[str, str], int]:
    """A folded form made from the model's settings class. Returns the changed settings and the seed, for a request."""
    changes = selected.settings(model)
    seed = controls.number_in(selections.SEED, default=0, lowest=0)
    preset = selected.task.preset(model).model
    try:
        shown = preset.changed(changes)
    except InputError:  # The request will say what is wrong, and the form offers the way back.
        shown = preset
    fields = type(preset).model_fields
    form_key = _form_key((selected.task.name, model, changes, seed))

    def propose() -> None:
        entered = {name: st.session_state[f"{form_key}.{name}"] for name in fields}
        selections.select(selected.settings_to(model, entered, st.session_state[f"{form_key}-seed"]))

    with st.popover("Settings", icon=":material/tune:"), st.form(form_key, border=False, width=560):
        columns = st.columns(_COLUMNS, vertical_alignment="top")
        hint = "The same seed gives the same result."
        columns[0].number_input("seed", min_value=0, value=seed, key=f"{form_key}-seed", help=hint)
        toggles_last = sorted(fields, key=lambda name: fields[name].annotation is bool)
        for place, name in enumerate(toggles_last, start=1):
            with columns[place % _COLUMNS]:
                _input(f"{form_key}.{name}", name.replace("_", " "), fields[name], getattr(shown, name))
        st.form_submit_button("Fit with these settings", type="primary", on_click=propose)
    return changes, seed


def _form_key(content: object) -> str:
    """A new key whenever the selections change, so that the form holds no earlier entries."""
    number, earlier = st.session_state.get(_SHOWN_FORM, (0, None))
    if content != earlier:
        number += 1
        st.session_state[_SHOWN_FORM] = (number, content)
    return f"settings-{number}"


def _input(key: str, label: str, field: FieldInfo, value: Any) -> None:
    if field.annotation is bool:
        st.toggle(label, value, key=key, help=field.description)
    elif get_origin(field.annotation) is Literal:
        options = get_args(field.annotation)
        st.selectbox(label, options, options.index(value), key=key, help=field.description)
    else:
        number_format = "%g" if isinstance(value, float) else None
        st.number_input(label, value=value, format=number_format, key=key, help=field.description)
