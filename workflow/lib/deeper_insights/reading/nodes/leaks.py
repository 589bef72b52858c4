"""Find the columns that were filled in along with the labels, such as notes or a date of labelling.

They make hidden labels easy to find, and tell nothing about the nodes that are to be predicted.
"""

import re
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.features.columns.column import Column, Matrix, holds_objects
from deeper_insights.graphs.sides import labelled_side
from deeper_insights.reading.parts import marked

RARER = 0.1  # a column is absent from the other nodes if it is so much rarer there
STRAYS = 0.1  # of the rows that have it may be unlabelled, whichever classes it is filled for
BY_CHANCE = 0.01  # that random labels fall so on any one of a table's columns
SAMPLED = 200  # unlabelled rows, which show the filler of a column if it has one
KIND_NAME = re.compile(r"(?i)_?(node|entity|vertex)?[\W_]?(kind|type)|:LABEL|entity|bipartite")


class Leaks:
    """Compares the labelled nodes with the other nodes of their kind: films with films."""

    def __init__(
        self,
        labels: pd.Series,
        adjacency: sp.csr_array,
        columns: list[Column],
        rows: np.ndarray,
    ) -> None:
        """`labels` are by node number, and `rows` has the node of each cell of the columns."""
        labels = labels.dropna()
        labels = labels[~labels.index.duplicated()]
        self.known, self.classes = labels.index.to_numpy(int), labels.astype("str").factorize()[0]
        self.is_known = marked(adjacency.shape[0], self.known)
        self.adjacency, self.columns, self.rows = adjacency, columns, rows

    def among_columns(self) -> list[Column]:
        """A column whose kind the user declared is wanted, and stays."""
        return [c for c in self.columns if c.kind is None and self._is_leak(c)]

    def among_numbers(self, matrix: Matrix, rows: np.ndarray) -> np.ndarray:
        """A mask of the columns. The filler of a sparse matrix is zero."""
        unlabelled = _spread(np.flatnonzero(~self.is_known[rows]))
        filler: float | np.ndarray = 0
        if isinstance(matrix, np.ndarray) and len(unlabelled):
            filler = np.median(matrix[unlabelled], axis=0)
        present = matrix != filler
        everywhere = np.asarray(present.sum(axis=0))
        labelled = np.asarray(present[np.flatnonzero(self.is_known[rows])].sum(axis=0))
        leaks = self._are_lopsided(labelled, everywhere - labelled, (~self.is_known).sum())
        leaks[leaks] = self._are_beyond_chance(labelled[leaks], everywhere[leaks], len(leaks))
        suspects = sp.csc_array(present[:, leaks])
        holders = np.split(suspects.indices, suspects.indptr[1:-1])
        for column, held in zip(np.flatnonzero(leaks), holders, strict=False):
            leaks[column] = self._goes_with_labels(self._marked(rows[held]), len(leaks))
        return leaks

    def _is_leak(self, column: Column) -> bool:
        filled, tried = self._marked(self.rows[column.filled]), len(self.columns)
        # With no value at all on the other nodes, it is of no use however few the labels are.
        is_useless = filled.any() and not filled[~self.is_known].any()
        if is_useless and self.others[self.rows].sum() * filled.sum() >= len(self.known):
            return True
        return self._goes_with_labels(filled, tried) or self._goes_with_labels(
            self._marked(self.rows[column.filled & ~self._has_filler(column)]), tried
        )

    def _has_filler(self, column: Column) -> np.ndarray:
        """The value that most unlabelled rows have, such as 0 or 'to do'."""
        cells = column.all_cells
        sample = cells.iloc[_spread(np.flatnonzero(~self.is_known[self.rows] & column.filled))]
        if sample.empty or holds_objects(cells):
            return np.zeros(len(cells), dtype=bool)
        return cells.isin([sample.value_counts().index[0]]).to_numpy()

    def _goes_with_labels(self, present: np.ndarray, tried: int) -> bool:
        labelled, unlabelled = present[self.known].sum(), present[~self.is_known].sum()
        if not self._are_lopsided(labelled, unlabelled, (~self.is_known).sum()):
            return False  # which spares most columns the search for the labelled kind
        strays, others = present[self.others].sum(), self.others.sum()
        if not self._are_lopsided(labelled, strays, others):
            return False
        if not self._are_beyond_chance(labelled, labelled + strays, tried, others):
            return False
        if strays <= STRAYS * (labelled + strays):
            return True
        # A trait of one rare class is lopsided too, where that class has many of the labels.
        shares = np.sort(np.bincount(self.classes, present[self.known]) / np.bincount(self.classes))
        return len(shares) > 1 and strays <= RARER * shares[(len(shares) - 1) // 2] * others

    def _are_lopsided(self, labelled: np.ndarray, strays: np.ndarray, others: int) -> np.ndarray:
        is_rarer = strays * len(self.known) <= RARER * labelled * others
        return (labelled > 0) & (others > 0) & is_rarer

    def _are_beyond_chance(
        self, labelled: np.ndarray, holders: np.ndarray, tried: int, others: int | None = None
    ) -> np.ndarray:
        """By the binomial test, with Bonferroni's correction for the columns that were tried."""
        from scipy.special import bdtrc

        nodes = len(self.is_known) if others is None else others + len(self.known)
        return bdtrc(labelled - 1, holders, len(self.known) / nodes) * tried < BY_CHANCE

    @cached_property
    def others(self) -> np.ndarray:
        """The unlabelled nodes of the labelled kind: a side of the graph, or a column's value."""
        kind = labelled_side(self.adjacency, self.known)
        for column in self.columns:
            if not column.filled.all() or holds_objects(column.cells):
                continue
            values = column.cells[self.is_known[self.rows]].unique()
            if len(values) == 1:
                alike = self._marked(self.rows[column.cells.isin(values).to_numpy()])
                # Under another name, a value that mostly labelled rows have is a mark of theirs.
                if KIND_NAME.fullmatch(column.name) or alike.sum() > 3 * len(self.known):
                    kind &= alike
        return kind & ~self.is_known

    def _marked(self, nodes: np.ndarray) -> np.ndarray:
        return marked(len(self.is_known), nodes)


def _spread(rows: np.ndarray) -> np.ndarray:
    return rows[:: 1 + len(rows) // SAMPLED]
