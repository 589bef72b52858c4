"""Ridge regression on the uncompressed inputs, where many labels find what components lose.

A node's inputs are its features, its neighbours' mean, its row of the adjacency matrix, and its
numbers of edges by type and direction.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from deeper_insights.core.threads import by_rows
from deeper_insights.graphs.graph import inverse
from deeper_insights.graphs.labels import one_hot
from deeper_insights.graphs.products import scaled_rows, times, with_values
from deeper_insights.models.auto.sample import ROUNDING, spaced

ITERATIONS, TOLERANCE = 30, 0.02  # of conjugate gradients; a closer solution predicts no better
OWN_LINK = 0.7  # a node's entry in its own row, by which two neighbours resemble each other
SCALED_BY = 2000  # labelled nodes, on which each kind of input is brought to the same variance


class Part(NamedTuple):
    """One kind of a node's own inputs."""

    matrix: sp.csr_array
    deviation: float = 1  # of its rows, to which they are scaled


def link_rows(adjacency: sp.csr_array) -> sp.csr_array:
    """Of length 1, and with the weights' logarithms, or a few heavy edges would be all."""
    links = with_values(adjacency, np.log1p(adjacency.data))
    links = links + OWN_LINK * sp.eye_array(links.shape[0], dtype=np.float32, format="csr")
    return scaled_rows(links, inverse(np.sqrt(with_values(links, links.data**2).sum(axis=1))))


class LinearRidge:
    """Set up once for the labelled nodes, then fitted to any part of them.

    The first of the `own` parts is also averaged over the neighbours, by `mean`.
    """

    def __init__(
        self, own: list[Part], mean: sp.csr_array, known: np.ndarray, ridge: float
    ) -> None:
        self.own, self.mean, self.known = [part.matrix for part in own], mean, known
        parts = [matrix[known] for matrix in self.own] + [mean[known] @ self.own[0]]
        deviations = np.array([part.deviation for part in (*own, own[0])])
        factors = deviations * [_factor(part) for part in parts]
        self.ridge = ridge * float(np.square(deviations[factors > 0]).sum() or 1)
        self.starts = np.cumsum([0, *(part.shape[1] for part in parts)])
        rows = sp.hstack(parts, format="csr", dtype=np.float32)
        # Only the columns that a labelled node has can get a coefficient.
        self.columns = np.flatnonzero(np.bincount(rows.indices, minlength=rows.shape[1]))
        self.factors = np.repeat(factors.astype(np.float32), np.diff(self.starts))[self.columns]
        rows = rows[:, self.columns]
        self.rows = with_values(rows, rows.data * self.factors[rows.indices])

    def scores(self, given: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """Of those nodes, as nodes × classes."""
        labels = given[self.known]
        rows, targets = self.rows[labels >= 0], one_hot(labels[labels >= 0]).astype(np.float32)
        shares = targets.mean(axis=0)
        slopes = _ridge(rows, targets - shares, self.ridge)
        offset = shares - (rows @ slopes).mean(axis=0)
        slopes *= self.factors[:, None]

        def product(part: int, matrix: sp.csr_array, some: np.ndarray) -> np.ndarray:
            first, last = self.columns.searchsorted(self.starts[part : part + 2])
            wide = np.zeros((matrix.shape[1], len(shares)), dtype=np.float32)
            wide[self.columns[first:last] - self.starts[part]] = slopes[first:last]
            return _rows_times(matrix, some, wide)

        scores = sum(product(part, matrix, nodes) for part, matrix in enumerate(self.own))
        if self.own[0].shape[1]:
            mean, around = self.mean, nodes
            if len(nodes) < mean.shape[0]:
                around = np.unique(mean[nodes].indices)
                mean = mean[nodes][:, around]
            scores += times(mean, product(len(self.own), self.own[0], around))
        return scores + offset


def _rows_times(matrix: sp.csr_array, nodes: np.ndarray, dense: np.ndarray) -> np.ndarray:
    """`nodes` are ascending and distinct."""
    if len(nodes) == matrix.shape[0]:
        return times(matrix, dense)
    return by_rows(lambda part: matrix[nodes[part]] @ dense, len(nodes))


def _factor(rows: sp.csr_array) -> float:
    rows = rows[spaced(np.arange(rows.shape[0]), SCALED_BY)].astype(float)
    variance = np.square(rows.data).sum() / rows.shape[0] - np.square(rows.mean(axis=0)).sum()
    return variance**-0.5 if variance > ROUNDING**2 else 0


def _ridge(rows: sp.csr_array, targets: np.ndarray, ridge: float) -> np.ndarray:
    """The slopes for centred rows and targets, by conjugate gradients on the dual problem.

    SciPy's and scikit-learn's solvers take one class at a time, and so read the rows once for each.
    """

    def dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.einsum("ij,ij->j", first, second)

    dual, residual, direction = np.zeros_like(targets), targets.copy(), targets.copy()
    squares = dot(residual, residual)
    enough = TOLERANCE**2 * squares
    for _ in range(ITERATIONS):
        if (squares <= enough).all():
            break
        image = rows @ (rows.T @ direction)
        image += ridge * direction - image.mean(axis=0)
        step = (squares * inverse(dot(direction, image))).astype(np.float32)
        dual += step * direction
        residual -= step * image
        residual -= residual.mean(axis=0)  # or rounding would bring the rows' mean back in
        squares, before = dot(residual, residual), squares
        direction = residual + (squares * inverse(before)).astype(np.float32) * direction
    return rows.T @ dual
