"""Ridge regression on the uncompressed inputs, where many labels find what components lose.

A node's inputs are its features, its neighbours' mean, its row of the adjacency matrix, its
numbers of edges, and its plain measurements.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from deeper_insights.graphs.graph import inverse
from deeper_insights.graphs.products import Nodes, with_values
from deeper_insights.models.auto.problem import Examples, Problem, Scores
from deeper_insights.models.auto.tables import ROUNDING, Table, subsample

ITERATIONS, TOLERANCE = 30, 0.02  # of conjugate gradients; a closer solution predicts no better
RIDGE = 0.5  # for each kind of input, whose variance is 1
FACTORS, CHOSEN_BY = 3.0 ** np.arange(-4, 3), 500  # on it, and the examples that choose one
UNRELATED = 0.2  # the deviation of the columns that are related to nothing else
SCALED_BY = 2000  # labelled nodes, on which each kind of input is brought to the same variance


@dataclass(frozen=True)
class Linear:
    parts: list[sp.csr_array]  # a node's own inputs, and last those that are averaged by `mean`
    columns: list[np.ndarray]  # of each part, those that have slopes
    slopes: list[np.ndarray]
    mean: sp.csr_array
    offset: np.ndarray

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        *own, last = zip(self.parts, self.columns, self.slopes, strict=True)
        scores = sum(part[nodes][:, columns] @ slopes for part, columns, slopes in own)
        part, columns, slopes = last
        if len(columns):
            mean = self.mean[nodes]
            around = np.flatnonzero(np.bincount(mean.indices))
            scores += mean[:, around] @ (part[around][:, columns] @ slopes)
        return scores + self.offset


class Part(NamedTuple):
    """One kind of a node's own inputs."""

    matrix: sp.csr_array
    deviation: float = 1  # of its rows, to which they are scaled


def single_inputs(problem: Problem) -> Scores:
    inputs, examples = problem.inputs, problem.examples
    deviations = problem.measurements[examples.nodes].std(axis=0)
    measurements = problem.measurements / np.where(deviations > ROUNDING, deviations, np.inf)
    parts = [
        *map(Part, (inputs.plain.features, *inputs.link_rows, sp.csr_array(inputs.degrees))),
        Part(inputs.unrelated, UNRELATED),
        Part(problem.telling),
        Part(sp.csr_array(measurements)),
    ]
    ridge = LinearRidge(parts, inputs.neighbours.mean, examples, RIDGE)
    if not examples.are_classes and len(examples.nodes) > 2:
        ridge.choose_penalty(examples)
    return problem.cross_validate(ridge.fit)


class LinearRidge:
    """Set up once for the labelled nodes, then fitted to any part of them.

    The first of the `own` parts is also averaged over the neighbours, by `mean`.
    """

    def __init__(
        self, own: list[Part], mean: sp.csr_array, examples: Examples, ridge: float
    ) -> None:
        self.own, self.mean, known = [part.matrix for part in own], mean, examples.nodes
        self.known = known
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

    def choose_penalty(self, examples: Examples) -> None:
        """A quantity may follow its inputs exactly, or hardly at all. Leave-one-out tells which."""
        from sklearn.linear_model import RidgeCV  # a slow import, which classes are spared

        some = subsample(np.arange(len(examples.nodes)), CHOSEN_BY)
        rows, outputs = self.rows[some].astype(float), examples.outputs[some]
        if rows.nnz:
            self.ridge = RidgeCV(self.ridge * FACTORS, gcv_mode="eigen").fit(rows, outputs).alpha_

    def fit(self, examples: Examples) -> Table:
        rows = self.rows[np.isin(self.known, examples.nodes)]
        means = examples.outputs.mean(axis=0)
        slopes = _ridge(rows, examples.outputs - means, float(self.ridge))
        offset = means - (rows @ slopes).mean(axis=0)
        slopes *= self.factors[:, None]
        cuts = self.columns.searchsorted(self.starts[1:-1])
        columns = np.split(self.columns, cuts)
        columns = [each - start for each, start in zip(columns, self.starts[:-1], strict=True)]
        return Linear([*self.own, self.own[0]], columns, np.split(slopes, cuts), self.mean, offset)


def _factor(rows: sp.csr_array) -> float:
    rows = rows[subsample(np.arange(rows.shape[0]), SCALED_BY)].astype(float)
    variance = np.square(rows.data).sum() / rows.shape[0] - np.square(rows.mean(axis=0)).sum()
    return variance**-0.5 if variance > ROUNDING**2 else 0


def _ridge(rows: sp.csr_array, targets: np.ndarray, ridge: float) -> np.ndarray:
    """The slopes for centred rows and targets, by conjugate gradients on the dual problem.

    scikit-learn's Ridge takes one output at a time: twice as long with 45, and a second to import.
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
