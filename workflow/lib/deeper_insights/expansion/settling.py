"""Let each node follow its neighbours, while remembering its own evidence."""

import math

import numpy as np
from scipy.special import softmax

from deeper_insights.expansion.centres import pinned
from deeper_insights.graphs.products import Neighbours, times

# A node keeps this much of its own logits, and its neighbours add this many per log(classes + 1).
OWN_SHARE, NEIGHBOUR_VOTES, ROUNDS = 0.5, 2, 4


def settled(own: np.ndarray, given: np.ndarray, neighbours: Neighbours) -> np.ndarray:
    """Logits, from and as nodes × classes."""
    votes = NEIGHBOUR_VOTES * math.log(own.shape[1] + 1)
    # A node votes for itself too, with a weight of 1.
    own_vote = (votes / (1 + neighbours.degree)).astype(np.float32)
    logits = own = np.ascontiguousarray(own.T)
    for _ in range(ROUNDS):
        shares = pinned(softmax(logits, axis=0), given)
        logits = np.multiply(times(neighbours.mean, shares.T).T, votes - own_vote, order="C")
        logits += own_vote * shares
        logits += OWN_SHARE * own
    return logits.T
