"""Bring a plain matrix of features to the scale that the networks were designed for."""

from dataclasses import dataclass, field

import numpy as np
import scipy.sparse as sp

from deeper_insights.core.threads import blocks, each
from deeper_insights.features.columns.column import Matrix
from deeper_insights.features.columns.measurements import SPARSE_DENSITY, Scales
from deeper_insights.features.columns.stand_ins import codes
from deeper_insights.graphs.graph import canonical, inverse

MEANINGS = {
    "rows": "each row divided by its sum",
    "standard": "each column to mean 0 and deviation 1",
    "maxabs": "each column divided by its largest magnitude",
    "columns": "each column by its own kind",
    "none": "left as given",
}
ROUNDED = 0.02  # by so much a row's sum may miss 1 in a file with few decimals
HEAVY = 5  # times the usual column's values
FLAT_SHARE = 0.01  # of the rows' squared length that differs between rows


def choose(x: sp.csr_array) -> str:
    """Only words and tags are row-normalised: elsewhere a row's sum is information, or zero."""
    sparse = x.nnz <= SPARSE_DENSITY * x.shape[0] * x.shape[1]
    if x.shape[1] > 1 and (x.data == 1).all():
        return "rows"
    if not sparse:
        return "standard"
    if _has_heavy_columns(x):
        return "columns"
    if x.shape[1] > 1 and _has_normalised_rows(x):
        return "none"
    return "rows" if x.shape[1] > 1 and ((x.data > 0) & (x.data % 1 == 0)).all() else "maxabs"


@dataclass
class Scaler:
    """Columns are centred in the precision that they come in: float32 cannot hold a timestamp."""

    scaling: str  # a key of `MEANINGS`
    factors: np.ndarray = field(default_factory=lambda: np.empty(0))
    means: np.ndarray = field(default_factory=lambda: np.empty(0))
    stand_ins: list[np.ndarray] = field(default_factory=list)  # they count as their column's mean
    dense: np.ndarray = field(default_factory=lambda: np.empty(0, bool))  # which get `scales`
    scales: Scales | None = None
    flattens: bool = False  # whether `rows` leaves the rows nearly alike, or drowns most columns

    def fit_transform(self, x: Matrix) -> sp.csr_array:
        if self.scaling in ("maxabs", "columns"):
            self.factors = inverse(abs(canonical(x)).max(axis=0).toarray().ravel())
        if self.scaling == "standard":
            x = x if isinstance(x, np.ndarray) else x.toarray(order="F")
            self.stand_ins = list(each(codes, x.T))
            moments = list(each(_moments, zip(x.T, self.stand_ins, strict=True)))
            self.means, self.factors = np.reshape(moments, (-1, 2)).T
        if self.scaling == "columns":
            x = sp.csc_array(x, dtype=float)
            self.dense = np.diff(x.indptr) > SPARSE_DENSITY * x.shape[0]
            self.stand_ins = list(map(codes, x[:, self.dense].toarray(order="F").T))
            self.scales = Scales.of(self._dense_columns(x))
        scaled = self.transform(x)
        self.flattens = self.scaling == "rows" and _flattens(canonical(x), scaled)
        return scaled

    def transform(self, x: Matrix) -> sp.csr_array:
        match self.scaling:
            case "rows":
                x = canonical(x)
                return canonical(sp.diags_array(inverse(abs(x).sum(axis=1, dtype=float))) @ x)
            case "maxabs":
                return canonical(canonical(x) @ sp.diags_array(self.factors))
            case "standard":
                return self._standardised(x if isinstance(x, np.ndarray) else x.toarray(order="F"))
            case "columns":
                assert self.scales is not None
                sparse = (canonical(x) @ sp.diags_array(self.factors))[:, ~self.dense]
                dense = np.nan_to_num(self.scales.apply(self._dense_columns(x)))
                order = np.argsort(np.argsort(self.dense, kind="stable"))
                return canonical(sp.hstack([sparse, canonical(dense)], format="csr")[:, order])
        return canonical(x)

    def _standardised(self, x: np.ndarray) -> sp.csr_array:
        result = np.zeros(x.shape, dtype=np.float32)

        def fill(rows: slice) -> None:
            result[rows] = (x[rows] - self.means) * self.factors

        list(each(fill, blocks(len(x))))
        for column, stand_ins in enumerate(self.stand_ins):
            if len(stand_ins):
                result[np.isin(x[:, column], stand_ins), column] = 0
        return canonical(result)

    def _dense_columns(self, x: Matrix) -> np.ndarray:
        values = sp.csc_array(x, dtype=float)[:, self.dense].toarray(order="F")
        for column, stand_ins in zip(values.T, self.stand_ins, strict=True):
            column[np.isin(column, stand_ins)] = np.nan
        return values


def _moments(column: tuple[np.ndarray, np.ndarray]) -> tuple[float, float]:
    """The mean and the inverse deviation, without the stand-ins."""
    values, stand_ins = column
    values = (values[~np.isin(values, stand_ins)] if len(stand_ins) else values).astype(float)
    return values.mean(), 1 / deviation if np.ptp(values) and (deviation := values.std()) else 0


def _flattens(x: sp.csr_array, rows: sp.csr_array) -> bool:
    rows = rows.astype(float)
    length = np.square(rows.data).sum() / x.shape[0]
    alike = length - np.square(rows.mean(axis=0)).sum() < FLAT_SHARE * length
    return bool(alike or x.shape[1] == 1 or _has_heavy_columns(x))


def _has_normalised_rows(x: sp.csr_array) -> bool:
    """As PyG's NormalizeFeatures or a TF-IDF leaves them. Scaling the columns would add noise."""
    sizes = abs(x).sum(axis=1), x.power(2).sum(axis=1)
    return any(np.allclose(size[size > 0], 1, atol=ROUNDED) for size in sizes)


def _has_heavy_columns(x: sp.csr_array) -> bool:
    """Whether a few columns of large values, such as a count among indicators, hold most of it."""
    totals = np.bincount(x.indices, abs(x.data))
    filled = np.bincount(x.indices)
    totals, sizes = totals[filled > 0], totals[filled > 0] / filled[filled > 0]
    if not len(sizes):
        return False
    usual = np.sort(sizes)[(len(sizes) - 1) // 2]
    return bool(2 * totals[sizes >= HEAVY * usual].sum() > totals.sum())
