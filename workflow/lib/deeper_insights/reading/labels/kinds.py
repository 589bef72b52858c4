"""Whether labels are classes, numbers or tags, and the numbers or tags that they spell."""

import re
from collections import Counter
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.features.columns.column import MOSTLY
from deeper_insights.features.columns.numbers import parsed
from deeper_insights.reading import ids, names
from deeper_insights.reading.cells import bare_name
from deeper_insights.reading.options import hint

SEPARATORS = ";|,"
BRACKETED = re.compile(r"\[.*\]|\{.*\}|c?\((['\"]).*\1,?\)")
PLAIN = r"-?\d+(\.\d+)?(e[-+]\d+)?"
FEW = 20  # distinct values; a scale of ratings or of years has no more
SOME = 8  # distinct values; so many that hardly recur are no coincidence


def separator(cells: Collection[Any], is_declared: bool = False) -> str | None:
    """What joins the tags in these distinct cells. Unless tags `is_declared`, they must recur."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    for mark in (mark for mark in SEPARATORS if any(mark in text for text in texts)):
        sets = [set(map(ids.fold, tags(text, mark))) for text in texts]
        uses = Counter(tag for found in sets for tag in found)
        recur = [
            uses[tag] > 1 for tag in {tag for found in sets if len(found) > 1 for tag in found}
        ]
        # A comma may be part of a name, as in "Lyon, France", so there most parts must recur.
        is_doubtful = mark == "," and not any(map(BRACKETED.fullmatch, texts))
        if is_declared or sum(recur) > (len(recur) / 2 if is_doubtful else 0):
            return mark
    return None


def tags(cell: Any, mark: str | None) -> frozenset[Any]:
    if not isinstance(cell, str):
        return cell if isinstance(cell, frozenset) else frozenset([cell])
    if BRACKETED.fullmatch(cell):
        inner = cell.removeprefix("c")[1:-1]
        parts = [tag for _, tag in re.findall(r"""(['"])(.*?)\1""", inner)] or re.split(
            "[,;]", inner
        )
    else:
        parts = cell.split(mark) if mark else [cell]
    return frozenset(filter(None, map(str.strip, parts)))


def numbers(cells: pd.Series, decimal: str | None, has_semicolons: bool) -> np.ndarray:
    """With the decimal mark that reads most of the cells; NaN for what is no number."""
    codes, distinct = cells.infer_objects().factorize()
    cells = pd.Series(distinct)
    if ids.is_text(cells) and decimal != "," and cells.str.fullmatch(PLAIN).all():
        return cells.to_numpy(float)[codes]  # ten times as quick
    if decimal is None and ids.is_text(cells) and cells.str.contains(",").any():
        points, commas = (np.isfinite(parsed(cells, mark)).sum() for mark in ".,")
        decimal = "," if commas + has_semicolons > points else "."
    return parsed(cells, decimal or ".")[codes]


def why_numbers(
    cells: pd.Series, values: np.ndarray, headings: list[str], where: str
) -> str | None:
    """The reason that labels are a quantity, or None for classes. `values` are their numbers."""
    text, is_number = cells.astype("str").drop_duplicates(), np.isfinite(values)
    distinct, counts = np.unique(values[is_number], return_counts=True)
    if text.str.fullmatch(r"0\d+(\.\d+)?").any():  # codes keep their leading zeros
        return None
    if len(distinct) < 3 or is_number[text.index].mean() <= MOSTLY:
        # Such as "12 kg", which would be a class for each node.
        begin_as_numbers = text.str.match(r"\W{0,2}\d").mean() > MOSTLY and not separator(text)
        if begin_as_numbers and len(text) >= max(SOME, MOSTLY * len(cells)):
            raise _unclear(text, where)
        return None
    recur = counts.sum() >= 2 * len(distinct)
    is_named = any(names.QUANTITY.fullmatch(bare_name(name)) for name in headings)
    if text.str.contains("[$€£¥%]").any():
        return "they have a unit"
    if is_named and (len(distinct) >= SOME or not recur):
        return "their column is named for a quantity"
    if (distinct % 1).any():
        if len(distinct) > FEW or not recur:
            return "they are measurements"
    elif len(distinct) < SOME or (len(distinct) <= FEW and recur):
        # One label for each of a few codes: those are short, or all equally long.
        if counts.max() > 1 or distinct[-1] < 1000 or text.str.len().nunique() == 1:
            return None
    elif 0 <= distinct[0] <= distinct[-1] / 4 + 1 and distinct[-1] < 3 * len(distinct):
        # Classes are numbered from 0 or 1, and with one label each they do not recur.
        if recur or len(distinct) <= FEW or distinct[-1] <= len(distinct):
            return None
    elif not recur or distinct[0] < 0 or np.mean(counts == 1) > 1 / 3:
        return "they are numbers that seldom recur"
    raise _unclear(text, where)


def _unclear(text: pd.Series, where: str) -> InputError:
    return InputError(
        f"{where}: cannot tell whether labels such as {ids.quoted(text.array, 3)} are a quantity "
        f"or the names of classes. Give {hint('target', 'number')} or --target class."
    )
