"""Numbers, booleans, dates and lists of numbers: read as floats, and brought to one scale."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Self

import numpy as np

from deeper_insights.features.columns import dates, lists, numbers
from deeper_insights.features.columns.column import CellError, Column
from deeper_insights.features.columns.stand_ins import stand_ins

# Each gives a number or a row of them for every cell that is no gap, and NaN for a wrong cell.
READERS: dict[str, Callable[[Column], np.ndarray]] = {
    "number": numbers.read_numbers,
    "boolean": numbers.encode_booleans,
    "date": dates.read_dates,
    "dmy": partial(dates.read_dates, day_first=True),
    "mdy": partial(dates.read_dates, day_first=False),
    "list": lists.read_lists,
}
SPARSE_DENSITY = 0.1
DEVIATION = 0.2  # nearly all values then lie within 1 of each other
GAP_SIZE = 0.25  # of the indicator of a gap, which says less than a value


@dataclass
class Scales:
    """For each column, what centres it and makes it about as wide as an indicator.

    Indicators stay as they are, and a column that is nearly all zero stays sparse.
    """

    lowest: np.ndarray
    highest: np.ndarray
    unit: np.ndarray
    median: np.ndarray
    bend: np.ndarray  # further from the median, values count by their logarithm; 0 for never
    mean: np.ndarray
    factor: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray) -> Self:
        rows = [_scale(column[np.isfinite(column)]) for column in values.T]
        return cls(*np.reshape(rows, (-1, 7)).T)

    def apply(self, values: np.ndarray) -> np.ndarray:
        """A value beyond those that were learnt from counts as the nearest of them."""
        offsets = values.clip(self.lowest, self.highest) / self.unit - self.median
        bent = self.bend > 0
        offsets[:, bent] = np.arcsinh(offsets[:, bent] / self.bend[bent])
        return (offsets - self.mean) * self.factor


def _scale(values: np.ndarray) -> tuple[float, ...]:
    """One column's fields of `Scales`."""
    if ((values == 0) | (values == 1)).all():
        return 0, 1, 1, 0, 0, 0, 1
    bounds = values.min(), values.max(), abs(values).max()
    values = values / bounds[2]
    if np.count_nonzero(values) <= SPARSE_DENSITY * len(values):
        return *bounds, 0, 0, 0, 1
    offsets = values - (median := float(np.median(values)))
    if not offsets.any():
        return *bounds, median, 0, 0, 1
    bend = 3 * max(float(np.median(abs(offsets[offsets != 0]))), 1e-300)
    bent = np.sort(np.arcsinh(offsets / bend))  # so that rounding ignores the order of rows
    return *bounds, median, bend, bent.mean(), DEVIATION / bent.std()


@dataclass
class Measurements:
    """A gap takes the column's mean, and is marked in one more feature."""

    kind: str  # a key of `READERS`
    scaled: bool = True  # otherwise the numbers keep their units
    stand_ins: np.ndarray = field(default_factory=lambda: np.empty(0))
    scales: Scales | None = None
    means: np.ndarray = field(default_factory=lambda: np.empty(0))
    length: float = 1  # a list is divided by it, so that a long one counts as much as a text
    marks_gaps: bool = False

    def fit_transform(self, column: Column) -> np.ndarray:
        if self.kind == "date":
            self.kind = dates.order_of(column)
            column.notes += {"dmy": ["day first"], "mdy": ["month first"]}.get(self.kind, [])
        values = self._read(column)
        if self.scaled and values.shape[1] == 1:
            self.stand_ins = stand_ins(values[np.isfinite(values)])
            if (standing_in := np.isin(values, self.stand_ins)).any():
                spelled = " and ".join(f"{value:g}" for value in self.stand_ins)
                column.notes.append(f"{standing_in.sum():,} times {spelled}, taken as a gap")
        self.scales = Scales.of(self._known(values)) if self.scaled else None
        values = self._scaled(values)
        gaps = np.isnan(values)
        sums = np.sort(np.where(gaps, 0, values), axis=0).sum(axis=0)
        self.means, self.marks_gaps = sums / (~gaps).sum(axis=0).clip(1), gaps.all(axis=1).any()
        if self.scaled and values.shape[1] > 1:
            squares = np.square(np.where(gaps, self.means, values))
            self.length = max(1, np.sqrt(squares.sum() / len(values)))
        return self._without_gaps(values)

    def transform(self, column: Column) -> np.ndarray:
        values = self._read(column)
        if values.shape[1] != len(self.means) and not np.isnan(values).all():
            cause = f"has {values.shape[1]} numbers here, and the model knows {len(self.means)}."
            raise CellError(column, column.cells.index[0], f"column '{column.name}' {cause}")
        if values.shape[1] != len(self.means):
            values = np.full((len(values), len(self.means)), np.nan)
        return self._without_gaps(self._scaled(values))

    def _read(self, column: Column) -> np.ndarray:
        """A row for every cell, with NaN for a gap."""
        if column.cells.empty:
            return np.full((len(column.filled), 1), np.nan)
        values = READERS[self.kind](column)
        if values.ndim == 1 and (unread := ~np.isfinite(values)).any():
            kind = "date" if self.kind in ("dmy", "mdy") else self.kind
            cause = f"'{column.cells[unread].iloc[0]}' in column '{column.name}' is no {kind}."
            if unread.all() and not len(self.means):
                raise CellError(column, column.cells.index[0], cause, "category", "text")
            column.warnings.append(f"{cause} {unread.sum():,} such cell(s) count as gaps.")
        rows = np.full((len(column.filled), values[0].size), np.nan, order="F")
        rows[column.filled] = values.reshape(len(values), -1)
        return rows

    def _known(self, values: np.ndarray) -> np.ndarray:
        return np.where(np.isinf(values) | np.isin(values, self.stand_ins), np.nan, values)

    def _scaled(self, values: np.ndarray) -> np.ndarray:
        values = self._known(values)
        return self.scales.apply(values) if self.scales else values

    def _without_gaps(self, values: np.ndarray) -> np.ndarray:
        gaps = np.isnan(values)
        values = np.where(gaps, self.means, values) / self.length
        marks = GAP_SIZE * gaps.all(axis=1, keepdims=True)
        return np.hstack([values, marks]) if self.marks_gaps else values
