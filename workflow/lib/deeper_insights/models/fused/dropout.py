"""Dropout as random bits, and as a list of the entries that they keep."""

import numpy as np

from deeper_insights.core.compiler import compiled
from deeper_insights.core.vector import bit_count, copy_in_order, lowest_bit
from deeper_insights.models.fused.chunks import CHUNK, GROUP, Chunks, end_row

RATE_BITS = 24
KEEP_ALL = 1 << RATE_BITS
# For each byte, the positions of its set bits and then the others.
_BITS = np.arange(2**GROUP)[:, None] >> np.arange(GROUP) & 1
SET_FIRST = np.argsort(-_BITS, kind="stable").astype(np.uint32)


@compiled
def draw_mask(mask: np.ndarray, keep: int, state: np.ndarray) -> None:
    """Set each bit with probability keep / 2²⁴.

    Going up the binary digits of `keep`, OR with a random word for a one and AND for a zero
    halves the distance to 1 or to 0. A rate of one half costs one word per 64 decisions.
    """
    counter = state[0]
    for i in range(len(mask)):
        mask[i] = 0
    for digit in range(lowest_bit(keep), RATE_BITS):
        for i in range(len(mask)):
            counter += np.uint64(0x9E3779B97F4A7C15)  # SplitMix64
            word = (counter ^ (counter >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
            word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
            bits = np.int64(word ^ (word >> np.uint64(31)))
            mask[i] = mask[i] | bits if keep >> digit & 1 else mask[i] & bits
    state[0] = counter


@compiled
def thin(out: Chunks, x: Chunks, lengths: np.ndarray, mask: np.ndarray) -> None:
    """Copy the entries whose bit is set. Each group of a row has one byte of `mask`."""
    starts, _, places, values, _ = x
    kept_starts, ends_row, kept_places, kept_values, _ = out
    for i in range(len(ends_row)):
        ends_row[i] = 0
    kept_starts[0] = count = group = np.int64(0)
    for row in range(len(lengths)):
        first, entry, left = count, starts[row] * CHUNK, np.int64(lengths[row])
        while left > 0:
            bits = np.int64(mask[np.uint64(group)]) & (1 << min(left, GROUP)) - 1
            copy_in_order(kept_places, count, places, entry, SET_FIRST, bits)
            if len(values):
                copy_in_order(kept_values, count, values, entry, SET_FIRST, bits)
            count += bit_count(bits)
            group, entry, left = group + 1, entry + GROUP, left - GROUP
        count = end_row(ends_row, kept_places, kept_values, first, count)
