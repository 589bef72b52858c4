"""Put the features of all files side by side, with a row for every node."""

import numpy as np
import scipy.sparse as sp

from deeper_insights.graphs.graph import Block, canonical
from deeper_insights.reading import limits, scaling
from deeper_insights.reading.options import hint
from deeper_insights.reading.parts import Features, Placed, marked


def feature_matrix(
    features: list[Placed], count: int, choice: str
) -> tuple[sp.csr_array, np.ndarray, str]:
    blocks, described, how = [], np.zeros(count, dtype=bool), []
    for part, rows in features:
        if not part.matrix.shape[1]:
            continue
        limits.check("features", part.matrix.shape[1], part.origin.name)
        # Sorted before scaling, so that rounding does not depend on the order of rows either.
        order = rows.argsort()
        x, filled, chosen = _scaled(part, order, choice)
        described[rows[order]] |= filled
        indptr = np.concatenate([[0], x.indptr[np.cumsum(marked(count, rows))]])  # empty rows too
        blocks.append(canonical(sp.csr_array((x.data, x.indices, indptr), (count, x.shape[1]))))
        how.append(f"; scaling: {chosen} ({scaling.MEANINGS[chosen]})")
    x = blocks[0] if len(blocks) == 1 else sp.hstack([canonical((count, 0)), *blocks], "csr")
    return canonical(x), described, f"Features per node: {x.shape[1]:,}{''.join(how)}"


def _scaled(part: Features, order: np.ndarray, choice: str) -> tuple[sp.csr_array, np.ndarray, str]:
    """The rows in that order, whether each holds a feature, and the scaling."""
    with np.errstate(over="ignore"):  # what float32 cannot hold is reported as infinite
        x = canonical(part.matrix)
    if not (finite := np.isfinite(x.data)).all():
        row = np.searchsorted(x.indptr, finite.argmin(), side="right") - 1
        raise part.origin.error(part.nodes.index[row], "a feature is blank or infinite.")
    filled = np.diff(x.indptr)[order] > 0
    if part.kinds is not None and choice == "auto":  # scaled as it was encoded
        return x[order], filled, "columns"
    chosen = scaling.choose(x) if choice == "auto" else choice
    if choice == "rows" and scaling.flattens(x):
        part.origin.warn(
            "dividing each row by its sum flattens these features, as a few columns outweigh the "
            f"rest or the rows become alike. Leave out {hint('scaling', 'rows')}."
        )
    if chosen in ("standard", "columns"):
        x = part.matrix if isinstance(part.matrix, np.ndarray) else sp.csr_array(part.matrix)
    is_sorted = (np.diff(order) > 0).all()
    return (
        scaling.scale(x if is_sorted else x[order], chosen),
        filled | (chosen == "standard"),
        chosen,
    )


def blocks_of(features: list[Features]) -> tuple[Block, ...]:
    """A node table's features come first, and plain ones may follow."""
    blocks = features[0].blocks if features else ()
    if blocks and len(features) > 1:
        start = blocks[-1].stop
        return (*blocks, Block("features", "matrix", start, start + features[1].matrix.shape[1]))
    return blocks
