"""Labels that are a quantity, and how to tell them from numbered classes."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.features.columns.column import MOSTLY
from deeper_insights.features.columns.numbers import parsed
from deeper_insights.reading import ids
from deeper_insights.reading.labels.table import LabelTable
from deeper_insights.reading.labels.tags import separator
from deeper_insights.reading.options import Options, hint
from deeper_insights.reading.tables import names
from deeper_insights.reading.tables.cells import bare_name
from deeper_insights.tasks.number import Number

PLAIN = r"-?\d+(\.\d+)?(e[-+]\d+)?"
FEW = 20  # distinct values; a scale of ratings or of years has no more
SOME = 8  # distinct values; so many that hardly recur are no coincidence


@dataclass
class NumberLabels:
    task: Number
    noun: ClassVar = "numbers"
    names: ClassVar = pd.Index([])

    @classmethod
    def parse(cls, table: LabelTable, options: Options) -> list[str]:
        values = _of_rows(table.rows, table, options)
        mend = f"If it means 'no label', give it as {hint('unlabelled')}."
        table.refuse(
            ~np.isfinite(values), lambda r: f"the label '{r['label']}' is no number. {mend}"
        )
        table.rows = table.rows.assign(label=values)
        return []

    @classmethod
    def of(cls, cells: pd.Series, table: LabelTable) -> Self:
        return cls(Number.of(cells.to_numpy(float) if len(cells) else np.zeros(1)))

    def values(self, cells: pd.Series) -> tuple[np.ndarray, pd.Index]:
        return cells.to_numpy(float), self.names

    def in_brief(self) -> str:
        return "that are numbers"

    def counts(self, values: np.ndarray) -> str:
        return f"from {values.min():,g} to {values.max():,g}"


def of_cells(cells: pd.Series, decimal: str | None, has_semicolons: bool = False) -> np.ndarray:
    """With the decimal mark that reads most of the cells; NaN for what is no number."""
    codes, distinct = cells.infer_objects().factorize()
    cells = pd.Series(distinct)
    if ids.is_text(cells) and decimal != "," and cells.str.fullmatch(PLAIN).all():
        return cells.to_numpy(float)[codes]  # ten times as quick
    if decimal is None and ids.is_text(cells) and cells.str.contains(",").any():
        points, commas = (np.isfinite(parsed(cells, mark)).sum() for mark in ".,")
        decimal = "," if commas + has_semicolons > points else "."
    return parsed(cells, decimal or ".")[codes]


def why_numbers(rows: pd.DataFrame, table: LabelTable, options: Options) -> str | None:
    """The reason that the labels in these rows are a quantity, or None for classes."""
    cells, values, where = rows["label"], _of_rows(rows, table, options), table.where
    text, is_number = cells.astype("str").drop_duplicates(), np.isfinite(values)
    distinct, counts = np.unique(values[is_number], return_counts=True)
    if text.str.fullmatch(r"0\d+(\.\d+)?").any():  # codes keep their leading zeros
        return None
    are_fractions = (distinct % 1).any()
    are_too_few = len(distinct) < 3 and not (are_fractions and len(distinct) == len(cells) > 1)
    if are_too_few or is_number[text.index].mean() <= MOSTLY:
        # Such as "12 kg", which would be a class for each node.
        begin_as_numbers = text.str.match(r"\W{0,2}\d").mean() > MOSTLY and not separator(text)
        if begin_as_numbers and len(text) >= max(SOME, MOSTLY * len(cells)):
            raise _unclear(text, where)
        return None
    recur = counts.sum() >= 2 * len(distinct)
    is_named = any(names.QUANTITY.fullmatch(bare_name(part.name)) for part in table.parts)
    if text.str.contains("[$€£¥%]").any():
        return "they have a unit"
    if is_named and (len(distinct) >= SOME or not recur):
        return "their column is named for a quantity"
    if are_fractions:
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


def _of_rows(rows: pd.DataFrame, table: LabelTable, options: Options) -> np.ndarray:
    """Each part has a decimal mark of its own."""
    values = np.zeros(len(rows))
    for number, part in enumerate(table.parts):
        own, has_semicolons = rows["part"] == number, "separated by semicolons" in part.origin.how
        values[own] = of_cells(rows["label"][own], options.decimal, has_semicolons)
    return values


def _unclear(text: pd.Series, where: str) -> InputError:
    return InputError(
        f"{where}: cannot tell whether labels such as {ids.quoted(text.array, 3)} are a quantity "
        f"or the names of classes. Give {hint('target', 'number')} or --target class."
    )
