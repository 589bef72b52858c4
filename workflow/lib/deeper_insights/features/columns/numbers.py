"""Numbers and booleans."""

import numpy as np
import pandas as pd

from deeper_insights.features.columns.column import Column

TRUTHS = dict.fromkeys(("true", "t", "yes", "y", "wahr", "vrai", "1", "1.0"), 1.0)
TRUTHS |= dict.fromkeys(("false", "f", "no", "n", "falsch", "faux", "0", "0.0"), 0.0)
WIDE_DIGIT = "[\uff10-\uff19]"
FULL_WIDTH = {0xFEE0 + code: code for code in range(0x21, 0x7F)}  # as typed in East Asia


def read_numbers(column: Column) -> np.ndarray:
    return parsed(column.cells, column.decimal)


def encode_booleans(column: Column) -> np.ndarray:
    if column.cells.dtype.kind in "biuf":
        values = parsed(column.cells)
        return np.where((values == 0) | (values == 1), values, np.nan)
    codes, spellings = column.spellings()
    return np.array([TRUTHS.get(text, np.nan) for text in spellings])[codes]


def parsed(cells: pd.Series, decimal: str = ".") -> np.ndarray:
    """Also as a spreadsheet shows them, such as -$1,200.50, (7) or 12%. NaN for no number."""
    if cells.dtype.kind not in "biuf":
        text = cells.astype("str")
        text = text.str.translate(FULL_WIDTH) if text.str.contains(WIDE_DIGIT).any() else text
        text = text.str.replace(r"^\s*\((.*)\)\s*$|^\s*−", r"-\1", regex=True)
        text = text.str.replace(r"^\s*(-?)[$€£¥]\s*|\s*[$€£¥%]\s*$", r"\1", regex=True)
        marks = "[.'\u00a0\u202f]" if decimal == "," else "[,'\u00a0\u202f]"
        grouped = text.str.fullmatch(rf"[-+]?[1-9]\d{{0,2}}(?:{marks}\d{{3}})+(?:[{decimal}]\d+)?")
        text = text.mask(grouped, text.str.replace(marks, "", regex=True))
        cells = pd.to_numeric(text.str.replace(decimal, "."), errors="coerce")
    return cells.to_numpy("float64", na_value=np.nan)
