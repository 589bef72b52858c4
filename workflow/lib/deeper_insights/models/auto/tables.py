"""Tables with a row per node that are made in pieces, since a large graph has no room for them."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import scipy.sparse as sp

from deeper_insights.core.threads import by_rows
from deeper_insights.graphs.graph import inverse
from deeper_insights.graphs.keys import NodeKeys
from deeper_insights.graphs.products import Nodes, rows_times

MOST_SAMPLED = 20_000  # nodes; means and centres from so many are off by about 1% of a deviation
ROUNDING = 1e-5  # a smaller deviation is no information, and must not be scaled up


class Table(Protocol):
    """An array, or something that makes an array's rows when they are asked for."""

    def __getitem__(self, nodes: Nodes, /) -> np.ndarray: ...


@dataclass(frozen=True)
class Affine:
    source: Table
    centre: np.ndarray | float
    factor: np.ndarray | float

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        return np.subtract(self.source[nodes], self.centre, dtype=np.float32) * self.factor


@dataclass(frozen=True)
class Shortened:
    """Rows over sqrt(`softness` + length²): of length 1, or else with their outliers drawn in."""

    source: Table
    softness: float = 0

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        rows = self.source[nodes]
        lengths = np.sqrt(self.softness + np.einsum("ij,ij->i", rows, rows))
        return rows * inverse(lengths).astype(np.float32)[:, None]


@dataclass(frozen=True)
class Product:
    matrix: sp.csr_array
    dense: np.ndarray

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        return rows_times(self.matrix, nodes, self.dense)


@dataclass(frozen=True)
class Masked:
    source: Table
    where: np.ndarray  # the other nodes' rows are zero

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        return self.source[nodes] * self.where[nodes, None]


class NodeSample:
    """The nodes from which means and centres are taken: all of a small graph, or a sample."""

    def __init__(self, keys: NodeKeys) -> None:
        self.count = len(keys.keys)
        self.nodes = keys.sample(np.arange(self.count), MOST_SAMPLED)
        self.is_all = len(self.nodes) == self.count

    def standardised(self, table: Table) -> Table:
        """Centred, with a mean squared length of 1."""
        rows = table[self.nodes]
        centre = rows.mean(axis=0, dtype=float)
        rows = np.subtract(rows, centre, dtype=np.float32, order="C")
        length = float(np.einsum("ij,ij->i", rows, rows).mean(dtype=float)) ** 0.5
        factor = 1 / length if length > ROUNDING else 0
        return rows * factor if self.is_all else Affine(table, centre, factor)

    def without_outliers(self, table: Table) -> Table:
        """Draws in the rows that would be near no label, and keeps the order of the lengths."""
        return self.standardised(Shortened(self.standardised(table), 1))

    def whole(self, table: Table) -> np.ndarray:
        return by_rows(table.__getitem__, self.count)


def rows_of(table: Table, nodes: np.ndarray) -> np.ndarray:
    return by_rows(lambda part: table[nodes[part]], len(nodes))


def subsample(nodes: np.ndarray, most: int) -> np.ndarray:
    """At even intervals."""
    return nodes if len(nodes) <= most else nodes[np.arange(most) * len(nodes) // most]
