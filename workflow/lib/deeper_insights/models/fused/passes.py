"""The forward and backward pass over one receptive field.

Weights are terms × blocks × (spare + features + classes) × 16: W₀ above W₁ᵀ, cut into blocks of
sixteen hidden units. The first layer multiplies by W₀ and then smooths; the second smooths and then
multiplies by W₁, so that dense work is spent on the targets only. A network of one layer has a
hidden unit for each class, no ReLU or second smoothing, and the identity for W₁.
"""

from typing import NamedTuple

import numpy as np

from deeper_insights.core.compiler import compiled
from deeper_insights.core.vector import (
    LANES,
    dots,
    exp,
    fma,
    if_greater,
    load,
    masked,
    splat,
    store,
    total,
)
from deeper_insights.models.fused.chebyshev import expand_terms, sum_terms
from deeper_insights.models.fused.field import Field
from deeper_insights.models.fused.products import add_transposed, product


class Batch(NamedTuple):
    """Target nodes with their labels, and all the memory that a pass over them needs."""

    field: Field
    layers: int
    labels: np.ndarray  # as floats, padded with −1 to whole vectors
    scratch: np.ndarray  # (terms + 1) × nodes × 16
    hidden: np.ndarray  # blocks × terms × nodes × 16: Tₖ(S) H
    output: np.ndarray  # classes × targets: logits, then probabilities, then their gradient
    # These two are like `output`, or have no rows if they do not apply.
    active: np.ndarray  # one where a ReLU on the output lets the logit through
    further: np.ndarray  # one where a target has that label too
    mask: np.ndarray  # dropout bits, for the features and then the hidden units
    hidden_mask: np.ndarray  # the latter part, as blocks × nodes × 16 bits


@compiled
def _terms(batch: Batch, weights: np.ndarray) -> tuple[int, int, int, int]:
    """The first and last Chebyshev term of the lower layer, and of the upper one."""
    last = len(batch.scratch) - 2
    first, upper = last + 1 - len(weights), batch.layers - 1
    return first, last, upper * first, upper * last


@compiled
def forward(batch: Batch, weights: np.ndarray, scale: float) -> int:
    """Leave the probabilities in `batch.output` and return how many targets are right.

    ReLU commutes with scaling, so `scale` makes up for the dropout of both layers at once.
    """
    field, x, scratch, output = batch.field, batch.field.features, batch.scratch, batch.output
    first, last, upper_first, inner = _terms(batch, weights)
    classes, vectors = len(output), len(batch.labels) // LANES
    for i in range(classes * vectors):
        store(output, i, splat(0))
    for b in range(len(batch.hidden)):
        for k in range(first, last + 1):
            product(scratch[k], x, field.sizes[inner + k], batch.mask, weights[k - first, b])
        sum_terms(scratch, first, last, field, inner, np.int64(1))

        after, kept = batch.hidden[b, 0], batch.hidden_mask[b]
        for i in range(field.sizes[inner]):
            z = load(scratch, i) * splat(scale)
            if batch.layers == 2:
                z = masked(if_greater(splat(0), z, splat(0), z), kept[i])
            store(after, i, z)
        expand_terms(batch.hidden[b], inner, field, inner, np.int64(-1))

        for k in range(upper_first, inner + 1):
            h, w = batch.hidden[b, k], weights[k - upper_first, b]
            for i in range(vectors):
                for c in range(classes):
                    logits = dots(h, i * LANES, load(w, len(w) - classes + c))
                    store(output, c * vectors + i, load(output, c * vectors + i) + logits)
    for i in range(len(batch.active) * vectors):
        logit = load(output, i)
        store(batch.active, i, if_greater(logit, splat(0), splat(1), splat(0)))
        store(output, i, if_greater(splat(0), logit, splat(0), logit))
    return _softmax(output, batch.labels)


@compiled
def _softmax(output: np.ndarray, labels: np.ndarray) -> int:
    classes, vectors = len(output), len(labels) // LANES
    right = 0
    for i in range(vectors):
        peak, winner = load(output, i), splat(0)
        for c in range(1, classes):
            logit = load(output, c * vectors + i)
            winner = if_greater(logit, peak, splat(c), winner)
            peak = if_greater(logit, peak, logit, peak)
        right += int(total(_equal(winner, load(labels, i))))
        mass = splat(0)
        for c in range(classes):
            weight = exp(load(output, c * vectors + i) - peak)
            store(output, c * vectors + i, weight)
            mass = mass + weight
        share = splat(1) / mass
        for c in range(classes):
            store(output, c * vectors + i, load(output, c * vectors + i) * share)
    return right


@compiled
def _equal(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return if_greater(splat(0.5), (a - b) * (a - b), splat(1), splat(0))


@compiled
def backward(batch: Batch, weights: np.ndarray, scale: float, gradient: np.ndarray) -> None:
    """Add the gradient of the mean cross-entropy of the last `forward`."""
    field, x, scratch, output = batch.field, batch.field.features, batch.scratch, batch.output
    first, last, upper_first, inner = _terms(batch, weights)
    classes, vectors = len(output), len(batch.labels) // LANES
    for i in range(vectors):
        labels = load(batch.labels, i)
        share = if_greater(splat(0), labels, splat(0), splat(1 / field.sizes[0]))
        for c in range(classes):
            error = load(output, c * vectors + i) - _equal(splat(c), labels)
            if len(batch.further):
                error = error - load(batch.further, c * vectors + i)
            if len(batch.active):
                error = error * load(batch.active, c * vectors + i)
            store(output, c * vectors + i, error * share)
    for b in range(len(batch.hidden)):
        for k in range(upper_first, inner + 1):
            w, dw, dh = weights[k - upper_first, b], gradient[k - upper_first, b], scratch[k]
            _dense_backward(output, batch.hidden[b, k], w, dh, dw)
            for i in range(len(batch.labels), field.sizes[inner - k]):
                store(dh, i, splat(0))
        sum_terms(scratch, upper_first, inner, field, inner, np.int64(-1))

        h = batch.hidden[b, 0]
        for i in range(field.sizes[inner]):
            slope = load(scratch, i) * splat(scale)
            if batch.layers == 2:
                slope = if_greater(load(h, i), splat(0), slope, splat(0))
            store(scratch, i, slope)
        expand_terms(scratch, last, field, inner, np.int64(1))

        for k in range(first, last + 1):
            add_transposed(
                gradient[k - first, b], x, field.sizes[inner + k], batch.mask, scratch[k]
            )


@compiled
def _dense_backward(
    errors: np.ndarray, h: np.ndarray, w: np.ndarray, dh: np.ndarray, dw: np.ndarray
) -> None:
    """dh = errorsᵀ W₁ᵀ and dW₁ᵀ += errors h, for two targets at a time."""
    classes, targets = errors.shape
    top = len(w) - classes
    for pair in range(targets // 2):
        i, j = 2 * pair, 2 * pair + 1
        h_i, h_j, dh_i, dh_j = load(h, i), load(h, j), splat(0), splat(0)
        for c in range(classes):
            error_i, error_j, w1 = splat(errors[c, i]), splat(errors[c, j]), load(w, top + c)
            dh_i, dh_j = fma(error_i, w1, dh_i), fma(error_j, w1, dh_j)
            store(dw, top + c, load(dw, top + c) + fma(error_i, h_i, error_j * h_j))
        store(dh, i, dh_i)
        store(dh, j, dh_j)
