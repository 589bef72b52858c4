"""Products of sparse matrices with tall dense ones, in float32 and with every thread."""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp

from deeper_insights.core.memory import CACHE_LINE
from deeper_insights.core.threads import by_rows
from deeper_insights.graphs.graph import inverse

Nodes = np.ndarray | slice
Rows = Callable[[Nodes], np.ndarray]  # makes the part of a table that is about some nodes

# With fewer rows, the dense matrix stays in the cache, and a compiler is not worth waiting for.
COMPILED_ABOVE = 20_000


def rows_times(matrix: sp.csr_array, rows: Nodes, dense: np.ndarray) -> np.ndarray:
    """`matrix[rows] @ dense`."""
    if not isinstance(rows, slice) or max(matrix.shape) <= COMPILED_ABOVE:
        return matrix[rows] @ dense
    from deeper_insights.graphs.prefetched import multiply

    starts, dense = matrix.indptr[rows.start : rows.stop + 1], np.ascontiguousarray(dense, "f")
    out = np.empty((len(starts) - 1, dense.shape[1]), dtype=np.float32)
    multiply(starts, matrix.indices, matrix.data, dense, out)
    return out


def times(matrix: sp.csr_array, dense: np.ndarray) -> np.ndarray:
    if max(matrix.shape) <= COMPILED_ABOVE:
        return matrix @ dense
    dense = np.ascontiguousarray(dense)  # or it would be copied for every block
    return by_rows(lambda rows: rows_times(matrix, rows, dense), matrix.shape[0])


def quickest_width(rows: int, width: int) -> int:
    """A little padding keeps each row of a large matrix within one cache line."""
    padded = 1 << (width - 1).bit_length()
    return padded if rows > COMPILED_ABOVE and 4 * padded <= CACHE_LINE else width


def with_values(matrix: sp.csr_array, values: np.ndarray) -> sp.csr_array:
    """The same pattern, which the two then share, with other values."""
    values = values.astype(np.float32, copy=False)
    return sp.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def scaled_rows(matrix: sp.csr_array, factors: np.ndarray) -> sp.csr_array:
    values = np.repeat(factors.astype(matrix.dtype), np.diff(matrix.indptr))
    return with_values(matrix, np.multiply(values, matrix.data, out=values))


class Neighbours:
    """`mean` is the matrix that averages over each node's neighbours."""

    def __init__(self, adjacency: sp.csr_array) -> None:
        self.degree = adjacency.sum(axis=1)
        self.mean = scaled_rows(adjacency, inverse(self.degree))

    def spread(self, source: np.ndarray, teleport: float, steps: int) -> np.ndarray:
        """Personalised PageRank, with a self-loop of weight 1 at every node."""
        own = ((1 - teleport) / (1 + self.degree)).astype(np.float32)[:, None]
        signal = source = np.ascontiguousarray(source)

        def step(rows: slice) -> np.ndarray:
            block = rows_times(self.mean, rows, signal)
            block *= 1 - teleport - own[rows]
            block += own[rows] * signal[rows]
            block += teleport * source[rows]
            return block

        for _ in range(steps):
            signal = by_rows(step, len(source))
        return signal
