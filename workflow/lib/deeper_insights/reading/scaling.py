"""Until data/benchmarks.py uses features.columns.scaling."""

import scipy.sparse as sp

from deeper_insights.features.columns.scaling import Scaler, choose

__all__ = ["choose", "scale"]


def scale(x: sp.csr_array, scaling: str) -> sp.csr_array:
    return Scaler(scaling).fit_transform(x)
