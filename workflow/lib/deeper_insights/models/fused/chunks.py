"""Sparse matrices in chunks of four entries, whose products have no branch to mispredict."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from deeper_insights.core.compiler import compiled, entry_point
from deeper_insights.core.vector import LANES

CHUNK = 4  # entries; a longer chunk has more padding, and a shorter one more overhead
GROUP = 8  # entries that dropout thins with one shuffle, which may run so far past the end


class Chunks(NamedTuple):
    """Every row is one chunk or more, padded with zeros in the first `CHUNK` columns."""

    starts: np.ndarray  # each row's first chunk
    ends_row: np.ndarray  # one for a row's last chunk
    places: np.ndarray  # of each entry, where its column starts in a dense matrix of 16 lanes
    values: np.ndarray  # of each entry; or empty, if the entries of a row are all equal
    row_values: np.ndarray  # only in the latter case


def chunked(
    matrix: sp.csr_array,
    rows: np.ndarray,
    columns: np.ndarray,
    limits: np.ndarray,
    row_values: np.ndarray | None = None,
) -> Chunks:
    """`matrix[rows]` with its columns renumbered to `columns`, each row up to its limit."""
    most = (matrix.indptr[rows + 1] - matrix.indptr[rows]).sum() + CHUNK * len(rows) + GROUP
    out = Chunks(
        np.empty(len(rows) + 1, np.int64),
        np.zeros(most // CHUNK, np.uint8),
        np.empty(most, np.uint32),
        np.empty(most if row_values is None else 0, np.float32),
        np.empty(0, np.float32) if row_values is None else row_values[rows],
    )
    _fill(matrix.indptr, matrix.indices, matrix.data, rows, columns, limits, out)
    return out


def room_for(matrix: Chunks) -> Chunks:
    """Memory for any part of the matrix's entries."""
    return Chunks(*map(np.empty_like, matrix[:-1]), matrix.row_values)


def common_values(matrix: sp.csr_array) -> np.ndarray | None:
    """The one value of each row, if all have one, as a bag of words does after scaling."""
    lengths = np.diff(matrix.indptr)
    values = np.zeros(len(lengths), np.float32)
    values[lengths > 0] = matrix.data[matrix.indptr[:-1][lengths > 0]]
    return values if np.array_equal(values.repeat(lengths), matrix.data) else None


@entry_point
def _fill(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    limits: np.ndarray,
    out: Chunks,
) -> None:
    starts, ends_row, places, values, _ = out
    count = starts[0] = np.int64(0)
    for i in range(len(rows)):
        first, limit = count, np.uint32(limits[i])
        for entry in range(np.uint64(indptr[rows[i]]), np.uint64(indptr[rows[i] + 1])):
            column = np.uint32(columns[np.uint32(indices[entry])])
            places[np.uint64(count)] = column * LANES
            if len(values):
                values[np.uint64(count)] = data[entry]
            count += column < limit
        count = end_row(ends_row, places, values, first, count)
        starts[i + 1] = count // CHUNK


@compiled
def end_row(
    ends_row: np.ndarray, places: np.ndarray, values: np.ndarray, first: int, count: int
) -> int:
    """Pad the row of the entries from `first` to `count`, and return where the next starts."""
    for spare in range(CHUNK):
        places[np.uint64(count + spare)] = spare * LANES
    for spare in range(CHUNK if len(values) else 0):
        values[np.uint64(count + spare)] = 0
    last_chunk = np.uint64(max(count - 1, first)) // np.uint64(CHUNK)
    ends_row[last_chunk] = 1
    return (np.int64(last_chunk) + 1) * CHUNK
