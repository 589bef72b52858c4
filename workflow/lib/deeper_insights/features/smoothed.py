"""The features' main directions, smoothed over the graph: the space in which classes cluster."""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp

from deeper_insights.core.threads import blocks, by_rows, each
from deeper_insights.graphs.graph import Graph, inverse, unit_rows
from deeper_insights.graphs.products import Neighbours, scaled_rows, times, with_values
from deeper_insights.graphs.spectra import clean_cuts

TOPICS, DIMENSIONS = 192, 64  # the components kept before and after smoothing
TELEPORT, STEPS = 0.1, 12  # of personalised PageRank
HUB_DISCOUNT = 1.25  # a node's features spread with its degree to the minus this
LEAST_IDF = 0.5  # a column that is never zero, as in dense features, still counts
ITERATIONS = 4  # of the subspace, each two passes over the features
# A component is rounding noise below this share of the largest variance, or below this variance.
RELATIVE_NOISE, ABSOLUTE_NOISE = 1e-5, 1e-9
ROUNDING = 1e-7  # of float32, as a share of the largest variance

Start = Callable[[sp.csr_array, int], np.ndarray]  # so many random directions among its columns


def embed(graph: Graph, rng: np.random.Generator) -> np.ndarray:
    """Principal components, each with its own variance, the largest first."""

    def normal(rows: int, count: int) -> np.ndarray:
        return rng.standard_normal((rows, count), dtype=np.float32)

    if graph.has_features:
        return smooth(graph, topics(graph.features, lambda x, count: normal(x.shape[1], count)))
    return positions(graph, normal(graph.nodes, DIMENSIONS))


def positions(graph: Graph, signals: np.ndarray) -> np.ndarray:
    """Where the nodes lie in a graph without features: random `signals`, smoothed."""
    signals = Neighbours(graph.adjacency).spread(signals, 0, 2 * STEPS)
    return principal(_to_unit_rows(signals), DIMENSIONS)


def smooth(graph: Graph, rows: np.ndarray) -> np.ndarray:
    """The principal components of `rows` after personalised PageRank. Changes `rows`."""
    neighbours = Neighbours(graph.adjacency)
    # Dividing by the degree keeps a hub, which many walks visit, from colouring them all.
    rows *= ((1 + neighbours.degree).astype(np.float32) ** -HUB_DISCOUNT)[:, None]
    return principal(_to_unit_rows(neighbours.spread(rows, TELEPORT, STEPS)), DIMENSIONS)


def topics(features: sp.csr_array, start: Start, count: int = TOPICS) -> np.ndarray:
    """Latent semantic analysis: TF-IDF rows in their main directions, half whitened."""
    # scikit-learn's TfidfTransformer has no lower bound for the weights, which dense features need.
    nodes, columns = features.shape
    filled = np.zeros(columns, dtype=int)
    np.add.at(filled, features.indices, 1)  # `bincount` would copy them to 64 bits
    idf = np.log((1 + nodes) / (1 + filled)).clip(min=LEAST_IDF).astype(np.float32)
    if columns <= count:
        dense = by_rows(lambda rows: unit_rows(features[rows].toarray() * idf), nodes)
    else:
        dense = _in_subspace(
            with_values(features, features.data * idf[features.indices]), start, count
        )
    dense = principal(dense, count)
    dense *= inverse(_gram(dense).diagonal() ** 0.25).astype(np.float32)
    return _centre(_to_unit_rows(dense))


def principal(x: np.ndarray, count: int) -> np.ndarray:
    """Up to `count` components, without those that are rounding noise. Centres `x` in place.

    Components of equal variance are dropped together, unless that would leave none.
    """
    # scikit-learn's PCA gives the same, but its import takes four times as long as embedding Cora.
    variances, directions = np.linalg.eigh(_gram(_centre(x)))
    noise = RELATIVE_NOISE * variances[-1] + ABSOLUTE_NOISE
    cuts = clean_cuts(variances[::-1], ROUNDING)
    kept = np.flatnonzero(variances > noise)[::-1][: max(cuts[cuts <= count], default=count)]
    return _projected(x, directions[:, kept]) if len(kept) else np.zeros_like(x[:, :1])


def _in_subspace(x: sp.csr_array, start: Start, count: int) -> np.ndarray:
    """Its rows at length 1, in about their `count` main directions, by subspace iteration."""
    x = scaled_rows(x, inverse(np.sqrt(with_values(x, x.data**2).sum(axis=1))))
    transposed, basis = x.T.tocsr(), start(x, count)
    for _ in range(ITERATIONS):
        basis = orthonormal(times(transposed, _centre(times(x, basis))))
    return times(x, basis)


def orthonormal(basis: np.ndarray) -> np.ndarray:
    """As by a QR factorisation, which is ten times slower on so tall a matrix."""
    squares, directions = np.linalg.eigh(_gram(basis))
    lengths = np.sqrt(np.where(squares > RELATIVE_NOISE**2 * squares[-1], squares, 0))
    return _projected(basis, directions * inverse(lengths))


def _gram(x: np.ndarray) -> np.ndarray:
    def part(rows: slice) -> np.ndarray:
        block = x[rows].astype(float)
        return block.T @ block

    return sum(each(part, blocks(len(x))), start=np.zeros((x.shape[1],) * 2))


def _projected(x: np.ndarray, directions: np.ndarray) -> np.ndarray:
    return by_rows(lambda rows: x[rows] @ directions.astype(x.dtype), len(x))


def _centre(x: np.ndarray) -> np.ndarray:
    x -= x.mean(axis=0, dtype=float).astype(x.dtype)
    return x


def _to_unit_rows(x: np.ndarray) -> np.ndarray:
    list(each(lambda rows: np.copyto(x[rows], unit_rows(x[rows])), blocks(len(x))))
    return x
