"""Arrays laid out for the processor's cache, in memory that is at hand."""

import math
from typing import Any

import numpy as np

CACHE_LINE = 64  # bytes
LARGEST_KEPT_BLOCK = 31 * 2**20  # bytes; glibc ignores blocks from 32 MB


def aligned(*shape: int, dtype: Any = np.float32) -> np.ndarray:
    """Zeros that start on a cache line, so that no row of that size straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + CACHE_LINE, dtype=np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


def keep_freed_memory() -> None:
    """Let one run reuse the pages of the run before, whose faults take 20 ms on PubMed.

    glibc keeps freed memory of up to twice the largest block that it has seen freed: mallopt(3).
    """
    np.empty(LARGEST_KEPT_BLOCK, dtype=np.uint8)
