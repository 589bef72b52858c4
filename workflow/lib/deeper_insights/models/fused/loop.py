"""All the epochs of a training: dropout, both passes, Adam and the checkpoint rule."""

from typing import NamedTuple

import numpy as np

from deeper_insights.core.compiler import compiled, entry_point
from deeper_insights.core.vector import LANES, fma, load, splat, sqrt, store
from deeper_insights.models.fused.dropout import KEEP_ALL, draw_mask
from deeper_insights.models.fused.passes import Batch, backward, forward
from deeper_insights.models.fused.products import SPARE

CHECKPOINTS = ("last", "train_accuracy", "val_accuracy")
LAST, TRAIN_ACCURACY, VAL_ACCURACY = range(3)


class Settings(NamedTuple):
    """With no epochs, the loop only predicts."""

    keep: int  # the share that dropout leaves, out of `KEEP_ALL`
    epochs: int = 0
    checkpoint: int = LAST
    learning_rate: float = 0.0
    weight_decay: float = 0.0
    separate_accuracy_pass: bool = False


@entry_point
def run_epochs(
    training: Batch, validation: Batch, memory: np.ndarray, state: np.ndarray, settings: Settings
) -> None:
    """Train `memory[0]`, and leave the checkpoint's weights in `memory[1]` and the last
    probabilities in `training.output`."""
    keep, epochs, checkpoint, learning_rate, weight_decay, separate_accuracy_pass = settings
    weights, checkpointed, gradient = memory[0], memory[1], memory[2]
    field, scale = training.field, (KEEP_ALL / keep) ** training.layers
    trained_rows = weights.shape[2] - (len(training.output) if training.layers == 1 else 0)
    best = -1
    for steps in range(epochs + 1):
        # One pass with fresh dropout both measures the last step and begins the next.
        draw_mask(training.mask, keep, state)
        right = forward(training, weights, scale)
        if separate_accuracy_pass and checkpoint == TRAIN_ACCURACY:
            draw_mask(training.mask, keep, state)
            forward(training, weights, scale)
        if checkpoint == VAL_ACCURACY:
            right = forward(validation, weights, np.float64(1))
        if steps == epochs if checkpoint == LAST else steps > 0 and right > best:
            best = right
            for i in range(weights.size // LANES):
                store(checkpointed, i, load(weights, i))
        if steps == epochs or (checkpoint == TRAIN_ACCURACY and best == field.sizes[0]):
            return
        backward(training, weights, scale, gradient)
        _adam(memory, trained_rows, steps + 1, learning_rate, weight_decay)


@compiled
def _adam(
    memory: np.ndarray, rows: int, step: int, learning_rate: float, weight_decay: float
) -> None:
    """PyTorch's Adam with its L2 penalty, on the first `rows` of each block but the spare ones.
    Clears the gradient for the next pass."""
    weights, gradient, means, squares = memory[0], memory[2], memory[3], memory[4]
    correction = np.sqrt(1 - 0.999**step)
    rate = splat(-learning_rate * correction / (1 - 0.9**step))
    epsilon = splat(1e-8 * correction)
    for block in range(0, weights.size // LANES, weights.shape[2]):
        for i in range(block + SPARE, block + rows):
            w = load(weights, i)
            g = fma(splat(weight_decay), w, load(gradient, i))
            mean = fma(splat(0.9), load(means, i), splat(0.1) * g)
            square = fma(splat(0.999), load(squares, i), splat(0.001) * g * g)
            store(weights, i, fma(rate, mean / (sqrt(square) + epsilon), w))
            store(means, i, mean)
            store(squares, i, square)
            store(gradient, i, splat(0))
