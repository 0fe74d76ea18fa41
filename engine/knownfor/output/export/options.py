"""A run's options as a reader may see them."""

from typing import Any

from knownfor.core.columns import Kind
from knownfor.core.request import Request
from knownfor.core.wording import counted
from knownfor.output.columns import all_columns
from knownfor.output.export.pseudonyms import Pseudonyms
from knownfor.running.registry import options_in_effect


def shown_options(request: Request, pseudonyms: Pseudonyms | None) -> dict[str, str]:
    """Each option that bears on the result, in words. Under pseudonyms, one that cannot be shared is left out."""
    columns = all_columns()
    shown = {}
    for name, value in options_in_effect(request).items():
        values = value if isinstance(value, list) else [value]
        if pseudonyms:
            column = columns.of_option(name, value)
            values = _disguised(values, column.kind, pseudonyms) if column else []
        if values:
            shown[name] = " + ".join(map(str, values))
    return shown


def _disguised(values: list[Any], kind: Kind, pseudonyms: Pseudonyms) -> list[Any]:
    match kind:
        case Kind.MEASURE | Kind.TERM | Kind.DAY:
            return values
        case Kind.TOPIC:
            return [pseudonyms.word(value) for value in values]
        case Kind.PLACE:
            return [pseudonyms.place(value) for value in values]
        case Kind.ACCOUNT_ID | Kind.HANDLE:
            return [counted(len(values), "account")]
        case _:
            return []
