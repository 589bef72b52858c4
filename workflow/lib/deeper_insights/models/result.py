"""What a method makes of the given labels."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np


class Contribution(NamedTuple):
    """One of the base models behind a prediction."""

    weight: float  # its share of all weights
    outputs: Callable[[np.ndarray], np.ndarray]  # of the nodes that it is asked about


class Fit(NamedTuple):
    """A model may return one to say more than its outputs. The learner fills in the last fields."""

    outputs: np.ndarray  # nodes × outputs; for classes these are their probabilities
    contributions: Mapping[str, Contribution] = {}  # by title, the weightiest first
    reason: str = ""  # what the prediction relied on, in plain words
    # For each labelled node in order, outputs that owe nothing to its own label.
    out_of_fold: np.ndarray | None = None
    trained_on: np.ndarray | None = None  # for classes, the given and the added labels
    chosen: str = ""  # the settings that a search chose
