"""Dropout as random bits."""

import numpy as np

from deeper_insights.core.compiler import compiled
from deeper_insights.core.vector import lowest_bit

RATE_BITS = 24
KEEP_ALL = 1 << RATE_BITS


@compiled
def draw_mask(mask: np.ndarray, keep: int, state: np.ndarray) -> None:
    """Set each bit with probability keep / 2²⁴.

    Going up the binary digits of `keep`, OR with a random word for a one and AND for a zero
    halves the distance to 1 or to 0. A rate of one half costs one word per 64 decisions.
    """
    counter = state[0]
    for i in range(len(mask)):
        mask[i] = -1 if keep == KEEP_ALL else 0
    for digit in range(lowest_bit(keep), RATE_BITS):
        for i in range(len(mask)):
            counter += np.uint64(0x9E3779B97F4A7C15)  # SplitMix64
            word = (counter ^ (counter >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
            word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
            bits = np.int64(word ^ (word >> np.uint64(31)))
            mask[i] = mask[i] | bits if keep >> digit & 1 else mask[i] & bits
    state[0] = counter
