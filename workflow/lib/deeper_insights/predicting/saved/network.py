"""A small network that weighs the votes on a node. In NumPy, as torch takes seconds to import."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, softmax

HIDDEN = 32
BATCH, STEPS = 128, (300, 2500)  # the fewest steps, and the most
EPOCHS = 25
RATE, DECAY = 0.01, 0.25  # the decay is divided by the root of the number of nodes
MOMENTA = 0.9, 0.99  # of Adam

# From the network's scores to a task's outputs. For each the loss has the gradient output − target.
LINKS = {
    "softmax": lambda scores: softmax(scores, axis=-1),
    "logistic": expit,
    "squared": lambda scores: scores,
}


class Inputs(NamedTuple):
    votes: np.ndarray  # nodes × votes × outputs
    context: np.ndarray  # nodes × numbers of about size 1

    def rows(self, rows: np.ndarray) -> "Inputs":
        return Inputs(self.votes[rows], self.context[rows])


@dataclass
class Network:
    """A hidden layer reads the context. It sets each vote's weight, and adds scores of its own."""

    loss: str
    inner: np.ndarray
    inner_bias: np.ndarray
    outer: np.ndarray  # to the votes' weights, and then to the outputs
    outer_bias: np.ndarray

    @classmethod
    def trained(
        cls,
        loss: str,
        inputs: Inputs,
        targets: np.ndarray,
        weights: np.ndarray,
        rng: np.random.Generator,
    ) -> Self:
        (_, votes, width), size = inputs.votes.shape, inputs.context.shape[1]
        inner = rng.standard_normal((size, HIDDEN), np.float32) / np.float32(np.sqrt(size))
        shapes = HIDDEN, (HIDDEN, votes + width), votes + width
        network = cls(loss, inner, *(np.zeros(shape, np.float32) for shape in shapes))
        network.outer_bias[votes:] = _scores(loss, np.average(targets, axis=0, weights=weights))
        arrays = [network.inner, network.inner_bias, network.outer, network.outer_bias]
        first, second = ([np.zeros_like(array) for array in arrays] for _ in MOMENTA)
        count = np.count_nonzero(weights)
        steps = int(np.clip(EPOCHS * count / BATCH, *STEPS))
        batches = rng.choice(len(weights), (steps, BATCH), p=weights / weights.sum())
        for step, rows in enumerate(batches, 1):
            gradients = network.gradients(inputs.rows(rows), targets[rows], DECAY / count**0.5)
            rate = RATE * (1 - step / steps) * (1 - MOMENTA[1] ** step) ** 0.5
            for array, gradient, mean, square in zip(arrays, gradients, first, second, strict=True):
                mean += (1 - MOMENTA[0]) * (gradient - mean)
                square += (1 - MOMENTA[1]) * (gradient**2 - square)
                array -= rate * mean / (np.sqrt(square) + 1e-8)
        return network

    def __call__(self, inputs: Inputs) -> np.ndarray:
        return self._forward(inputs)[1]

    def gradients(self, inputs: Inputs, targets: np.ndarray, decay: float) -> list[np.ndarray]:
        """Of the mean loss, with a penalty on the two matrices, in the order of the fields."""
        hidden, outputs = self._forward(inputs)
        errors = (outputs - targets) / len(targets)
        outer = np.hstack([(inputs.votes @ errors[:, :, None])[:, :, 0], errors])
        inner = (outer @ self.outer.T) * (hidden > 0)
        return [
            inputs.context.T @ inner + decay * self.inner,
            inner.sum(axis=0),
            hidden.T @ outer + decay * self.outer,
            outer.sum(axis=0),
        ]

    def _forward(self, inputs: Inputs) -> tuple[np.ndarray, np.ndarray]:
        hidden = np.maximum(inputs.context @ self.inner + self.inner_bias, 0)
        outer, votes = hidden @ self.outer + self.outer_bias, inputs.votes.shape[1]
        scores = (outer[:, None, :votes] @ inputs.votes)[:, 0] + outer[:, votes:]
        return hidden, LINKS[self.loss](scores)


def _scores(loss: str, outputs: np.ndarray) -> np.ndarray:
    """The inverse of the link."""
    if loss == "squared":
        return outputs
    odds = outputs.clip(1e-4) / ((1 - outputs).clip(1e-4) if loss == "logistic" else 1)
    return np.log(odds)
