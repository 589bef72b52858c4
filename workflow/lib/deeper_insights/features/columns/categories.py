"""Categories, as an indicator for each value that two nodes share."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.features.columns.column import Column

WHOLE_FLOAT = re.compile(r"^(-?\d+)\.0$")  # a gap among whole numbers turns 7 into 7.0


@dataclass
class Categories:
    values: pd.Index = field(default_factory=lambda: pd.Index([]))

    def fit_transform(self, column: Column) -> sp.csr_array:
        codes, names = _spellings(column)
        counts = pd.Series(np.bincount(codes), names).groupby(level=0).sum()
        column.notes.append(f"{len(counts):,} values")
        self.values = counts.index[counts > 1]
        return self.transform(column)

    def transform(self, column: Column) -> sp.csr_array:
        """A value that was not learnt sets no indicator."""
        codes, names = _spellings(column)
        found = np.full(len(column.filled), -1)
        found[column.filled] = np.array([self._positions.get(name, -1) for name in names])[codes]
        known = found >= 0
        entries = np.ones(known.sum()), found[known], np.append(0, known.cumsum())
        return sp.csr_array(entries, (len(found), len(self.values)))

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {value: position for position, value in enumerate(self.values.tolist())}


def _spellings(column: Column) -> tuple[np.ndarray, list[str]]:
    codes, names = column.spellings()
    return codes, [WHOLE_FLOAT.sub(r"\1", name).rstrip(".") for name in names]
