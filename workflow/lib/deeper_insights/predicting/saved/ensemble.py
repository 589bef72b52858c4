"""From the votes on a node to its outputs: a few networks, each trained on part of the nodes."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from deeper_insights.core.threads import each
from deeper_insights.graphs.graph import inverse
from deeper_insights.predicting.saved.memory import Votes
from deeper_insights.predicting.saved.network import Inputs, Network

NETWORKS = 3
FLOOR = 0.02  # is added to a probability before its logarithm is taken
VOTE_SIZE, OUTLIER = 0.3, 5  # in deviations
# The size of the votes and columns among the hidden layer's inputs, beside 1 for a count of edges.
# At full size, a few hundred nodes were learnt by heart.
DETAIL, DETAILS_AT_THAT_SIZE = 0.3, 8


@dataclass(frozen=True)
class Ensemble:
    loss: str
    mean_outputs: np.ndarray
    vote_factors: np.ndarray
    context_means: np.ndarray
    context_factors: np.ndarray
    context_bounds: np.ndarray
    networks: list[Network]

    @classmethod
    def trained(
        cls,
        loss: str,
        cast: Votes,
        columns: np.ndarray,
        targets: np.ndarray,
        weights: np.ndarray,
        rng: np.random.Generator,
    ) -> tuple[Self, np.ndarray]:
        """Also returns each node's outputs from the network that has not seen it."""
        mean = np.average(targets, axis=0, weights=weights).astype(np.float32)
        votes, groups = _votes(loss, cast, mean), _context(cast, columns)
        sizes = [np.ones(groups[0].shape[1])]
        for width in (group.shape[1] for group in groups[1:]):
            shrunk = DETAIL * min(1, np.sqrt(DETAILS_AT_THAT_SIZE / max(width, 1)))
            sizes.append(np.full(width, shrunk))
        context, size = np.hstack(groups), np.concatenate(sizes).astype(np.float32)
        spread = np.sqrt(np.einsum("nvo,nvo->v", votes, votes) / votes[:, 0].size)
        factors = VOTE_SIZE * _inverse(spread), size * _inverse(context.std(axis=0))
        untrained = cls(
            loss, mean, factors[0], context.mean(axis=0), factors[1], OUTLIER * size, []
        )
        inputs, part = untrained._scaled(votes, context), rng.permutation(len(votes)) % NETWORKS

        def train(numbered: tuple[int, np.random.Generator]) -> Network:
            seen = part != numbered[0]
            return Network.trained(loss, inputs, targets, weights * seen, numbered[1])

        networks = list(each(train, enumerate(rng.spawn(NETWORKS))))
        held_out = np.empty_like(targets)
        for number, network in enumerate(networks):
            held_out[part == number] = network(inputs.rows(part == number))
        return replace(untrained, networks=networks), held_out

    def __call__(self, cast: Votes, columns: np.ndarray) -> np.ndarray:
        votes, groups = _votes(self.loss, cast, self.mean_outputs), _context(cast, columns)
        inputs = self._scaled(votes, np.hstack(groups))
        return np.mean([network(inputs) for network in self.networks], axis=0)

    def _scaled(self, votes: np.ndarray, context: np.ndarray) -> Inputs:
        context = (context - self.context_means) * self.context_factors
        bounded = context.clip(-self.context_bounds, self.context_bounds)
        return Inputs(votes * self.vote_factors[:, None], bounded)


def _votes(loss: str, cast: Votes, mean: np.ndarray) -> np.ndarray:
    """Probabilities vote twice: as they are, and by their logarithms."""
    if loss == "squared":
        return cast.values
    logarithms = np.log(((cast.values + mean).clip(0) + FLOOR) / (mean + FLOOR))
    return np.concatenate([cast.values, logarithms], axis=1)


def _context(cast: Votes, columns: np.ndarray) -> list[np.ndarray]:
    counts, votes = np.log1p(cast.counts, dtype=np.float32), cast.values
    return [counts, votes.max(axis=2), votes.reshape(len(votes), -1), columns]


def _inverse(spread: np.ndarray) -> np.ndarray:
    """Zero for what differs by rounding alone."""
    return inverse(spread * (spread > 1e-4)).astype(np.float32)
