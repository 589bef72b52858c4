"""Products of the features, less those that dropout takes, with blocks of sixteen columns.

A loop over the set bits of a mask ends at random, and the processor mispredicts that in every
row. So each loop here runs for the number of steps that is usual for its length, on a zero once
the bits are used up, and only seldom longer.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from deeper_insights.core.compiler import compiled, entry_point
from deeper_insights.core.vector import (
    LANES,
    fma,
    item,
    load,
    load_at,
    lowest_bit,
    splat,
    store,
    store_at,
)

PIECE = 64  # entries, for which one word of dropout bits decides
STEP = 4  # entries that a loop takes at a time
SPARE = 4  # columns of zero weights before the features'; writes to one would wait for each other
# The usual steps cover the mean number of kept entries and so many standard deviations more.
MARGIN = 0.5  # from 0 to 1, all were about as fast

# Up to 64 entries of a row, and after them a zero in a spare column, in the place of bit 64.
Piece = np.dtype(
    [
        ("origin", np.int64),  # the entry that bit 0 stands for
        ("present", np.int64),  # the bits that have an entry: the highest ones
        ("row", np.uint32),
        ("value", np.float32),  # of all its entries, if they have no values of their own
        ("steps", np.uint8),  # the usual number
        ("continues", np.bool_),  # whether the piece before is of the same row
    ],
    align=True,
)


class Features(NamedTuple):
    """Every row is one piece or more."""

    starts: np.ndarray  # each row's first piece
    pieces: np.ndarray
    places: np.ndarray  # of each entry, where its column starts in a dense matrix of 16 lanes
    values: np.ndarray  # of each entry; or empty, if the entries of a row are all equal


def has_equal_values(x: sp.csr_array) -> bool:
    """Whether each row has a single value, as a set of words does after scaling."""
    changes = x.data[1:] != x.data[:-1]
    changes[x.indptr[(x.indptr > 0) & (x.indptr < x.nnz)] - 1] = False  # from one row to the next
    return not changes.any()


def features_of(x: sp.csr_array, rows: np.ndarray, equal_values: bool, dropout: float) -> Features:
    """`x[rows]`, for this rate of dropout."""
    lengths = x.indptr[rows + 1] - x.indptr[rows]
    starts = np.append(0, np.cumsum(np.maximum(1, -(-lengths // PIECE))))
    entries = starts[-1] + lengths.sum()
    out = Features(
        starts,
        np.empty(starts[-1], Piece),
        np.empty(entries, np.uint32),
        np.empty(0 if equal_values else entries, np.float32),
    )
    kept = np.arange(PIECE + 1) * (1 - dropout)
    steps = np.rint((kept + MARGIN * np.sqrt(kept * dropout)) / STEP).astype(np.uint8)
    _fill(x.indptr, x.indices, x.data, rows, steps, out)
    return out


@entry_point
def _fill(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    rows: np.ndarray,
    steps_by_length: np.ndarray,
    out: Features,
) -> None:
    starts, pieces, places, values = out
    count = 0
    for row in range(len(rows)):
        for number in range(starts[row], starts[row + 1]):
            start = indptr[rows[row]] + (number - starts[row]) * PIECE
            length = min(PIECE, indptr[rows[row] + 1] - start)
            for k in range(length):
                places[np.uint64(count + k)] = (SPARE + item(indices, start, k)) * LANES
            places[count + length] = number % SPARE * LANES
            if len(values):
                for k in range(length):
                    values[np.uint64(count + k)] = item(data, start, k)
                values[count + length] = 0
            piece = pieces[number]
            piece.origin = count + length - PIECE
            piece.present = -1 << (PIECE - length) if length else 0
            piece.row, piece.continues = row, number > starts[row]
            piece.value, piece.steps = data[start] if length else 0, steps_by_length[length]
            count += length + 1


@compiled
def _take_four(word: int) -> tuple[int, int, int, int, int]:
    """The word without its four lowest bits, and their positions."""
    second = word & word - 1
    third = second & second - 1
    fourth = third & third - 1
    rest = fourth & fourth - 1
    return rest, lowest_bit(word), lowest_bit(second), lowest_bit(third), lowest_bit(fourth)


@compiled
def product(out: np.ndarray, x: Features, rows: int, mask: np.ndarray, w: np.ndarray) -> None:
    """out = X[:rows] @ w, on the entries whose bit is set."""
    starts, pieces, places, values = x
    for number in range(starts[rows]):
        piece = pieces[number]
        word, origin, steps = mask[number] & piece.present, piece.origin, np.int64(piece.steps)
        one, other = splat(0), splat(0)  # two sums in turns, so that neither waits for itself
        while steps > 0 or word:
            word, i, j, k, m = _take_four(word)
            a, b = load_at(w, item(places, origin, i)), load_at(w, item(places, origin, j))
            c, d = load_at(w, item(places, origin, k)), load_at(w, item(places, origin, m))
            if len(values):
                one = fma(splat(item(values, origin, i)), a, one)
                other = fma(splat(item(values, origin, j)), b, other)
                one = fma(splat(item(values, origin, k)), c, one)
                other = fma(splat(item(values, origin, m)), d, other)
            else:
                one, other = one + a + c, other + b + d
            steps -= 1
        total = one + other if len(values) else (one + other) * splat(piece.value)
        store(out, piece.row, total + load(out, piece.row) if piece.continues else total)


@compiled
def add_transposed(
    out: np.ndarray, x: Features, rows: int, mask: np.ndarray, dense: np.ndarray
) -> None:
    """out += X[:rows]ᵀ @ dense, on the same entries."""
    starts, pieces, places, values = x
    for number in range(starts[rows]):
        piece = pieces[number]
        word, origin, steps = mask[number] & piece.present, piece.origin, np.int64(piece.steps)
        row = load(dense, piece.row) if len(values) else load(dense, piece.row) * splat(piece.value)
        while steps > 0 or word:
            word, i, j, k, m = _take_four(word)
            # A row's columns differ, so all four can be read before the first is written.
            p, q = item(places, origin, i), item(places, origin, j)
            r, s = item(places, origin, k), item(places, origin, m)
            a, b, c, d = load_at(out, p), load_at(out, q), load_at(out, r), load_at(out, s)
            if len(values):
                a = fma(splat(item(values, origin, i)), row, a)
                b = fma(splat(item(values, origin, j)), row, b)
                c = fma(splat(item(values, origin, k)), row, c)
                d = fma(splat(item(values, origin, m)), row, d)
            else:
                a, b, c, d = a + row, b + row, c + row, d + row
            store_at(out, p, a)
            store_at(out, q, b)
            store_at(out, r, c)
            store_at(out, s, d)
            steps -= 1
