"""What a single cell, or a column's name, looks like."""

import re
from itertools import groupby

import pandas as pd

from deeper_insights.features.columns.column import SPREADSHEET_ERROR, is_gap
from deeper_insights.features.columns.numbers import TRUTHS
from deeper_insights.reading import ids

NUMBER = re.compile(
    r"[-+]?((\d[\d.,\u00a0\u202f]*|[.,]\d+)(e[-+]?\d+)?|inf|infinity|nan)", re.IGNORECASE
)
NEO4J_ROLE = re.compile(r".*:(ID|START_ID|END_ID|LABEL|TYPE|IGNORE)(\(.*\))?(\{.*\})?")
NEO4J_TYPE = re.compile(
    r":(int|long|short|float|double|boolean|string|(local)?date(time)?)(\[\])?$", re.IGNORECASE
)
PLAIN_NUMBERS = re.compile(r"(?:(?:-?(?:0|[1-9]\d*)(?:\.\d*)?(?:[eE][-+]?\d+)?)?\n)*+")
TOTAL = re.compile(
    r"(?i)((grand |sub)?totals?|sum|summe|gesamt(ergebnis)?|total général|totaal|totale|average"
    r"|mean|count)( (of )?(edges|rows|nodes))?([:=\s]+[\d.,]*)?|\(\d+ rows?[^)]*\)|\d+ rows? \w+.*"
)
UNNAMED = re.compile(r"Unnamed: \d+|\.\.\.\d+")  # a blank name, once pandas or R has read it


def bare_name(name: str) -> str:
    """A column's name without case, spaces or punctuation. Neo4j's `any:ID` is `:id`."""
    if role := NEO4J_ROLE.fullmatch(name):
        return ":" + bare_name(role[1])
    if name == "_labels":  # as Neo4j's APOC calls it
        return ":label"
    if UNNAMED.fullmatch(name):
        return ""
    return re.sub(r"[\W_]", "", NEO4J_TYPE.sub("", name)).casefold()


def shape(cell: str) -> str:
    """What is left if one looks only at the kinds of characters: `n12` is `a9`, and `NA` is `A`."""
    kinds = (
        "9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in cell
    )
    return "".join(kind for kind, _ in groupby(kinds))


def are_numbers(cells: list[str]) -> bool:
    """Whether there is a number, and nothing else but gaps."""
    if are_plain_numbers(cells):
        return True
    filled = [cell for cell in cells if not is_gap(cell)]
    return bool(filled) and all(map(NUMBER.fullmatch, filled))


def are_plain_numbers(cells: list[str]) -> bool:
    """Whether pandas may parse them, which is quick, but would lose leading zeros."""
    return any(cells) and bool(PLAIN_NUMBERS.fullmatch("\n".join(cells) + "\n"))


def has_fractions(cells: list[str]) -> bool:
    fractions = (re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*(e-\d+)?", cell) for cell in cells)
    return any(fractions) and are_numbers(cells)


def are_words(cells: list[str], wholly: bool = False) -> bool:
    """Whether most cells, or all, are neither numbers nor booleans."""
    filled = [cell for cell in cells if not is_gap(cell)]
    words = sum(not (NUMBER.fullmatch(c) or c.lower() in ("true", "false")) for c in filled)
    return 2 * words > len(filled) and (words == len(filled) or not wholly)


def are_booleans(cells: list[str]) -> bool:
    return {cell.lower() for cell in cells if not is_gap(cell)} <= TRUTHS.keys()


def are_flags(cells: list[str]) -> bool:
    """Booleans that cannot be ids, as two rows of 0 and 1 could."""
    return len(cells) > 2 and are_booleans(cells)


def is_counter(cells: list[str]) -> bool:
    """Whether these are row numbers, from 0 or 1."""
    return any(cells == [str(start + i) for i in range(len(cells))] for start in (0, 1))


def as_names(cells: pd.Series) -> pd.Series:
    """Ids or labels. Whole numbers that a missing value turned into floats are whole again."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        cells = cells.astype(object)
    if cells.dtype == object:
        cells = cells.infer_objects()
    if cells.dtype.kind == "f" and ((cells % 1 == 0) & (cells.abs() < 2**63) | cells.isna()).all():
        cells = cells.astype("Int64")
    if cells.dtype.kind == "i":
        return cells.astype("Int64" if cells.hasnans else "int64")
    if not ids.is_text(cells):
        return cells.mask(cells.isin([""])) if cells.dtype == object else cells
    cells = cells.astype("str")
    blank = cells == ""
    if cells.str.startswith(("#", "Err:")).any():
        blank |= cells.str.fullmatch(SPREADSHEET_ERROR)
    return cells.mask(blank) if blank.any() else cells
