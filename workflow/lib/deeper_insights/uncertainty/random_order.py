"""One random order of the nodes, by which random labels are asked for and later recognised.

`suggest` takes its random nodes from the top of this order. So labels that fill its top are a
random sample, whichever files they come back in and however the other labels were chosen.
"""

import numpy as np
import pandas as pd

from deeper_insights.core.seeds import generator

ANSWERED = 0.9  # the share of its random nodes that a user is expected to label
BY_CHANCE = 1e-4  # that other labels fill the top as well
FEWEST = 5  # labels; fewer tell nothing


def random_order(ids: pd.Index, seed: int) -> np.ndarray:
    """It follows from the ids alone, so nodes keep their order when the graph grows."""
    salt = generator(seed, "random order").integers(2**63, dtype=np.uint64)
    hashes = pd.util.hash_array(ids.to_flat_index().astype(str).to_numpy(object), categorize=False)
    return np.argsort(pd.util.hash_array(hashes ^ salt))


def labelled_top(order: np.ndarray, is_given: np.ndarray) -> np.ndarray:
    """The labelled nodes of the stretch at the top of `order` that is evidently labelled whole."""
    given = is_given[order]
    if not given.any() or (usual := given.mean()) >= ANSWERED:
        return order[:0]
    steps = np.log(np.where(given, ANSWERED / usual, (1 - ANSWERED) / (1 - usual)))
    log_odds = steps.cumsum()
    top = order[: log_odds.argmax() + 1]
    top = top[is_given[top]]
    return top if log_odds.max() > -np.log(BY_CHANCE) and len(top) >= FEWEST else order[:0]
