"""Categories, as an indicator for each value that two nodes share."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.features.columns.column import Column, with_empty_rows


@dataclass
class Categories:
    values: pd.Index = field(default_factory=lambda: pd.Index([]))

    def fit_transform(self, column: Column) -> sp.csr_array:
        codes, names = _spelled(column).factorize(sort=True)
        column.notes.append(f"{len(names):,} values")
        self.values = names[np.bincount(codes) > 1]
        return self._indicators(self.values.get_indexer(names)[codes], column)

    def transform(self, column: Column) -> sp.csr_array:
        """A value that was not learnt sets no indicator."""
        return self._indicators(self.values.get_indexer(_spelled(column)), column)

    def _indicators(self, codes: np.ndarray, column: Column) -> sp.csr_array:
        known = codes >= 0
        entries = np.ones(known.sum()), codes[known], np.append(0, known.cumsum())
        return with_empty_rows(sp.csr_array(entries, (len(codes), len(self.values))), column.filled)


def _spelled(column: Column) -> pd.Series:
    """A gap among whole numbers turns 7 into 7.0."""
    return column.lower_case.str.replace(r"^(-?\d+)\.0$", r"\1", regex=True)
