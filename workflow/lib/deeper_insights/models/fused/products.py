"""Products of sparse matrices with blocks of sixteen columns."""

from typing import Any

import numpy as np

from deeper_insights.core.compiler import compiled
from deeper_insights.core.vector import fma, load, load_at, splat, store, store_at
from deeper_insights.models.fused.chunks import CHUNK, Chunks
from deeper_insights.models.fused.field import Field

# The factor on the sum so far, by whether the chunk before ended a row. An `if` would mispredict.
CARRIED = np.array([1, 0], dtype=np.float32)


@compiled
def multiply(out: np.ndarray, x: Chunks, first: int, rows: int, dense: np.ndarray) -> None:
    """out = X[first : first + rows] @ dense."""
    starts, ends_row, places, values, row_values = x
    chunk, row, ended, total = starts[first], 0, np.uint8(1), splat(0)
    while row < rows:
        p0, p1, p2, p3 = _of_chunk(places, chunk)
        a, b, c, d = load_at(dense, p0), load_at(dense, p1), load_at(dense, p2), load_at(dense, p3)
        if len(values):
            v0, v1, v2, v3 = _of_chunk(values, chunk)
            part = fma(splat(v3), d, fma(splat(v2), c, fma(splat(v1), b, splat(v0) * a)))
            total = fma(total, splat(CARRIED[ended]), part)
            store(out, row, total)
        else:
            total = fma(total, splat(CARRIED[ended]), a + b + c + d)
            store(out, row, total * splat(row_values[np.uint64(row)]))
        ended = ends_row[np.uint64(chunk)]
        chunk, row = chunk + 1, row + ended


@compiled
def add_transposed(out: np.ndarray, x: Chunks, rows: int, dense: np.ndarray) -> None:
    """out += X[:rows]ᵀ @ dense."""
    _, ends_row, places, values, row_values = x
    chunk, row = 0, 0
    while row < rows:
        source = load(dense, row)
        p0, p1, p2, p3 = _of_chunk(places, chunk)
        # A chunk's columns differ, so all four can be read before the first is written.
        a, b, c, d = load_at(out, p0), load_at(out, p1), load_at(out, p2), load_at(out, p3)
        if len(values):
            v0, v1, v2, v3 = _of_chunk(values, chunk)
            a, b = fma(splat(v0), source, a), fma(splat(v1), source, b)
            c, d = fma(splat(v2), source, c), fma(splat(v3), source, d)
        else:
            source = source * splat(row_values[np.uint64(row)])
            a, b, c, d = a + source, b + source, c + source, d + source
        store_at(out, p0, a)
        store_at(out, p1, b)
        store_at(out, p2, c)
        store_at(out, p3, d)
        chunk, row = chunk + 1, row + ends_row[np.uint64(chunk)]


@compiled
def _of_chunk(items: np.ndarray, chunk: int) -> tuple[Any, Any, Any, Any]:
    """Here and elsewhere, an unsigned index spares Numba's test for a negative one."""
    first = chunk * CHUNK
    a, b = items[np.uint64(first)], items[np.uint64(first + 1)]
    return a, b, items[np.uint64(first + 2)], items[np.uint64(first + 3)]


@compiled
def _step(out: np.ndarray, field: Field, hop: int, source_hop: int, source: np.ndarray) -> None:
    """out = S @ source when moving towards the targets, and Sᵀ @ source when moving away."""
    operator, first = field.inwards, 0
    if hop > source_hop:
        operator = field.outwards
        for earlier in range(1, hop):
            first += field.sizes[earlier]
    multiply(out, operator, first, field.sizes[hop], source)


@compiled
def _add(out: np.ndarray, factor: float, other: np.ndarray, size: int) -> None:
    for i in range(size):
        store(out, i, fma(splat(factor), load(other, i), load(out, i)))


@compiled
def expand_terms(terms: np.ndarray, last: int, field: Field, start: int, direction: int) -> None:
    """terms[k] = Tₖ(S) terms[0] up to `last`. Term k lies within `start + direction · k` hops."""
    for k in range(1, last + 1):
        hop = start + direction * k
        _step(terms[k], field, hop, hop - direction, terms[k - 1])
        if k > 1:
            _add(terms[k], 1.0, terms[k], field.sizes[hop])
            _add(terms[k], -1.0, terms[k - 2], field.sizes[min(hop, hop - 2 * direction)])


@compiled
def sum_terms(
    terms: np.ndarray, first: int, last: int, field: Field, start: int, direction: int
) -> None:
    """terms[0] = Σ Tₖ(S) terms[k] from `first` to `last`, by Clenshaw's recurrence: the transpose
    of `expand_terms`. `terms[-1]` is room for a product."""
    for k in range(last - 1, -1, -1):
        hop = start + direction * k
        _step(terms[-1 if k >= first else k], field, hop, hop + direction, terms[k + 1])
        if k >= first:
            _add(terms[k], 2.0 if k else 1.0, terms[-1], field.sizes[hop])
        if k + 2 <= last:
            _add(terms[k], -1.0, terms[k + 2], field.sizes[min(hop, hop + 2 * direction)])
