"""Keep a spreadsheet from running a CSV file's text as a formula.

Such a text is written with an apostrophe before it. So is one that already has apostrophes before
a formula, which lets a reader undo this exactly.
"""

import re
from collections.abc import Callable
from typing import Any

import pandas as pd

# Both patterns mean the same to Python, Arrow and the review page's JavaScript.
FORMULA_START = r"'*(?:[\t\r\n]| *[-=+@＝＋－＠])"
NUMBER_OR_HANDLE = r"'*(?:[-+](?:[0-9.,]+(?:[eE][-+]?[0-9]+)?%?)?|@(?:[-\w.@]|[^\x00-\x7f])+)"


def escape(text: str) -> str:
    return f"'{text}" if _is_formula(text) else text


def unescape(text: str) -> str:
    return text.removeprefix("'") if _is_formula(text) else text


def escaped(table: pd.DataFrame) -> pd.DataFrame:
    """With `escape` applied to its headings and to every cell that is text."""
    return _applied(escape, table)


def unescaped(table: pd.DataFrame) -> pd.DataFrame:
    """The inverse of `escaped`."""
    return _applied(unescape, table)


def _is_formula(text: str) -> bool:
    return bool(re.match(FORMULA_START, text)) and not re.fullmatch(NUMBER_OR_HANDLE, text)


def _applied(change: Callable[[str], str], table: pd.DataFrame) -> pd.DataFrame:
    def cell(value: Any) -> Any:
        return change(value) if isinstance(value, str) else value

    table = table.rename(columns=cell)
    for place, kind in enumerate(table.dtypes):
        if isinstance(kind, pd.CategoricalDtype) or pd.api.types.is_string_dtype(kind):
            cells = table.iloc[:, place]
            if cells.astype("str").str.match(FORMULA_START).any():  # quick, and rarely true
                table.isetitem(place, cells.map(cell))
    return table
