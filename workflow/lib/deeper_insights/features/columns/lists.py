"""Lists of numbers, as objects or written out: a feature for each position."""

import re
from typing import Any

import numpy as np
import pandas as pd

from deeper_insights.features.columns.column import GAPS, CellError, Column, holds_objects

ITEM = r"(?:[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|nan|NaN|NA|None|null|\.\.\.)"
ITEMS = rf"{ITEM}(?:[\s,;|]+{ITEM})"
LIST = rf"(?:\[|c?\(|\{{)\s*(?:{ITEMS}*,?)?\s*[\])}}]|{ITEMS}+"


def read_lists(column: Column) -> np.ndarray:
    """An empty list is a row of NaN."""
    rows = []
    for line, cell in column.cells.items():
        try:
            rows.append(_floats(cell))
        except (TypeError, ValueError) as error:
            cause = f"column '{column.name}' holds no list of numbers: {error}."
            raise CellError(column, line, cause, "ignore") from error
    sizes = np.array(list(map(len, rows)))
    if (short := (sizes != sizes.max()) & (sizes > 0)).any():
        cause = f"has {sizes[short][0]} numbers here, and {sizes.max()} elsewhere."
        line = column.cells.index[short][0]
        raise CellError(column, line, f"column '{column.name}' {cause}", "ignore")
    values = np.full((len(rows), sizes.max()), np.nan)
    values[sizes > 0] = [row for row in rows if len(row)]
    return values


def are_lists(cells: pd.Series) -> bool:
    cells = cells.dropna()
    if holds_objects(cells):
        return not any(isinstance(item, str) for cell in cells.head(1000) for item in items(cell))
    text = cells.astype("str")
    return bool(text.str.fullmatch(LIST).all() and text.str.contains(r"[\[({\s;|]").any())


def length(cells: pd.Series) -> int:
    """Of the first cell if that is a list, and else 1."""
    first = cells.iloc[0] if len(cells) else 0
    return 1 if isinstance(first, str) and not re.fullmatch(LIST, first) else len(items(first))


def items(cell: Any) -> Any:
    if isinstance(cell, str):
        return re.sub(r"^c\(|[\[\](){},;|]", " ", cell).split()
    return cell if pd.api.types.is_list_like(cell) else [cell]


def written_out(cell: Any) -> str:
    return cell if isinstance(cell, str) else " ".join(map(str, items(cell)))


def _floats(cell: Any) -> np.ndarray:
    found = items(cell)
    if isinstance(cell, str) and ("N" in cell or "null" in cell):
        found = [np.nan if item.lower() in GAPS else item for item in found]
    return np.asarray(list(found) if isinstance(found, set) else found, dtype=float).ravel()
