"""Tell a column's kind from its name and cells."""

import re

import numpy as np
import pandas as pd

from deeper_insights.features.columns import dates, lists, numbers
from deeper_insights.features.columns.column import MOSTLY, Column, holds_objects

UNIQUE = "unique to each row"
CODE_NAME = re.compile(
    r"(?i:(^|[\W_])(id|zip|(zip|post)?code|class|cluster|community|category|type))$|[a-z]I[dD]$"
)
TITLE_NAME = re.compile(r"(^|[\W_]|full|display|user)(name|label|title)$", re.IGNORECASE)
CODE = r"[\w-]*\d[\w-]*"


def kind_of(column: Column) -> str:
    """A kind that can be encoded, or else why the column is left out."""
    cells = column.cells
    if cells.empty:
        return "empty"
    if cells.dtype.kind in "mM":
        return "date"
    if cells.dtype.kind == "b":
        return "boolean"
    if cells.dtype.kind in "iuf":
        return _kind_of_numbers(column.name, numbers.parsed(cells))
    if not holds_objects(cells):
        return _kind_of_text(column)
    parts = (part for cell in cells.head(1000) for part in (cell, *lists.items(cell)))
    if any(isinstance(part, dict | bytes) for part in parts) or _holds_pairs(cells):
        return "nested or binary"
    return _kind_of_lists(cells) if lists.are_lists(cells) else "text"


def _kind_of_text(column: Column) -> str:
    name, cells, distinct = column.name, column.text, column.text.drop_duplicates()
    is_unique = len(distinct) > MOSTLY * len(cells)
    if isinstance(column.cells.dtype, pd.CategoricalDtype) and not is_unique:
        return "category"
    if len(distinct) < 100 and distinct.str.lower().isin(list(numbers.TRUTHS)).all():
        return "boolean"
    if cells.str.fullmatch(dates.DATE).mean() > MOSTLY:
        return "date"
    if distinct.str.fullmatch(r"0\d+").any() and distinct.str.fullmatch(r"\d+").all():
        return UNIQUE if is_unique else "category"  # such as postal codes
    # This spares prose the slow parsing.
    if cells.str.match(rf"[^A-Za-z]*(\d|{numbers.WIDE_DIGIT})").mean() > MOSTLY:
        values = numbers.parsed(cells, column.decimal)
        if np.isfinite(values).mean() > MOSTLY:
            return _kind_of_numbers(name, values[np.isfinite(values)])
    if distinct.str.fullmatch(f"{lists.LIST}|{lists.ITEM}").all():
        return _kind_of_lists(cells)
    if is_unique:
        return UNIQUE if distinct.str.fullmatch(CODE).mean() > MOSTLY else "text"
    if TITLE_NAME.search(name) and 2 * len(distinct) > len(cells):
        return "text"
    if distinct.str.contains(r"\S[;|,]\S|^\[").mean() > 1 - MOSTLY:  # tags
        return "text"
    words = 1 + cells.str.count(r"[\s;|,]+|[぀-ヿ一-鿿]").mean()
    return "text" if words > 2 and 2 * len(distinct) > min(len(cells), 200) else "category"


def _holds_pairs(cells: pd.Series) -> bool:
    """As Parquet's maps arrive."""
    first = next((item for cell in cells.head(1000) for item in lists.items(cell)), None)
    return isinstance(first, tuple) and any(isinstance(part, str) for part in first)


def _kind_of_lists(cells: pd.Series) -> str:
    """Lists of whole numbers that differ in length are the numbers of words or tags."""
    sizes = {len(lists.items(cell)) for cell in cells} - {0}
    whole = not any(re.search(r"\.0*[1-9]|\.\.", lists.written_out(c)) for c in cells.head(1000))
    return "empty" if not sizes else "text" if len(sizes) > 1 and whole else "list"


def _kind_of_numbers(name: str, values: np.ndarray) -> str:
    if (values % 1).any():
        return "number"
    distinct = pd.unique(values)
    if set(distinct[:3]) <= {0, 1}:
        return "boolean"
    counts = len(distinct) == len(values) == np.ptp(values) + 1 and values.min() in (0, 1)
    if counts or (CODE_NAME.search(name) and len(distinct) > MOSTLY * len(values)):
        return UNIQUE
    return "category" if CODE_NAME.search(name) else "number"
