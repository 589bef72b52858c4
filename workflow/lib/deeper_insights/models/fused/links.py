"""The graph's operator in chunks of three entries, whose product has no branch to mispredict.

Here and beside this file, an unsigned index spares Numba's test for a negative one.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from deeper_insights.core.compiler import compiled, entry_point
from deeper_insights.core.vector import LANES, fma, load_at, splat, store

CHUNK = 3  # entries; a longer chunk has more padding, and a shorter one more overhead
# The factor on the sum so far, by whether the chunk before ended a row.
CARRIED = np.array([1, 0], dtype=np.float32)


class Links(NamedTuple):
    """Every row is one chunk or more, padded with zeros in the first column."""

    starts: np.ndarray  # each row's first chunk
    ends_row: np.ndarray  # one for a row's last chunk
    places: np.ndarray  # of each entry, where its column starts in a dense matrix of 16 lanes
    values: np.ndarray


def links_of(
    matrix: sp.csr_array, rows: np.ndarray, columns: np.ndarray, limits: np.ndarray
) -> Links:
    """`matrix[rows]` with its columns renumbered to `columns`, each row up to its limit."""
    most = (matrix.indptr[rows + 1] - matrix.indptr[rows]).sum() + CHUNK * len(rows)
    out = Links(
        np.zeros(len(rows) + 1, np.int64),
        np.zeros(most // CHUNK, np.uint8),
        np.zeros(most, np.uint32),
        np.zeros(most, np.float32),
    )
    _fill(matrix.indptr, matrix.indices, matrix.data, rows, columns, limits, out)
    return out


@entry_point
def _fill(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    limits: np.ndarray,
    out: Links,
) -> None:
    starts, ends_row, places, values = out
    for i in range(len(rows)):
        count = first = starts[i] * CHUNK
        for entry in range(indptr[rows[i]], indptr[rows[i] + 1]):
            column = columns[indices[entry]]
            if 0 <= column < limits[i]:
                places[count], values[count] = column * LANES, data[entry]
                count += 1
        last_chunk = (count - 1 if count > first else first) // CHUNK
        ends_row[last_chunk], starts[i + 1] = 1, last_chunk + 1


@compiled
def multiply(out: np.ndarray, links: Links, first: int, rows: int, dense: np.ndarray) -> None:
    """out = links[first : first + rows] @ dense."""
    starts, ends_row, places, values = links
    chunk, row, ended, total = starts[first], 0, np.uint8(1), splat(0)
    while row < rows:
        entry = np.uint64(chunk * CHUNK)
        part = splat(values[entry]) * load_at(dense, places[entry])
        for k in range(1, CHUNK):
            entry = np.uint64(chunk * CHUNK + k)
            part = fma(splat(values[entry]), load_at(dense, places[entry]), part)
        total = fma(total, splat(CARRIED[ended]), part)
        store(out, row, total)
        ended = ends_row[np.uint64(chunk)]
        chunk, row = chunk + 1, row + ended
