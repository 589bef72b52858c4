"""Chebyshev terms of the operator S, each on no more nodes than the targets can see."""

import numpy as np

from deeper_insights.core.compiler import compiled
from deeper_insights.core.vector import fma, load, splat, store
from deeper_insights.models.fused.field import Field
from deeper_insights.models.fused.links import multiply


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
