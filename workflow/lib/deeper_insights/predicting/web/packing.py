"""Arrays as the page's script reads them: see data.js."""

import base64
import gzip
import json
from typing import Any

import numpy as np
import scipy.sparse as sp

COMPRESSION = 4  # higher levels take several times as long, and save a twentieth


def packed(content: Any) -> str:
    """Packed, twice as many nodes fit, and no text of theirs can be taken for HTML."""
    text = json.dumps(content, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), COMPRESSION, mtime=0)).decode()


def columns_by_row(rows: sp.csr_array) -> dict[str, list[int]]:
    return {"lengths": np.diff(rows.indptr).tolist(), "items": rows.indices.tolist()}


def pairs(rows: sp.csr_array) -> dict[str, list[int]]:
    """Each row's columns with their rounded values."""
    return columns_by_row(rows) | {"values": whole(rows.data)}


def whole(values: np.ndarray) -> list[int]:
    return np.nan_to_num(values).round().astype(np.int64).tolist()
