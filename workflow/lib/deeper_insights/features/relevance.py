"""Find the columns that are related to nothing else in the graph.

A column that tells the class is correlated with whatever else tells it: the other columns, the
number of edges, or itself along the edges. One that is not is noise, or else the only evidence,
which the labels alone can show.
"""

import warnings

import numpy as np
import scipy.sparse as sp
from scipy.special import chdtrc, ndtr

from deeper_insights.core.threads import by_rows
from deeper_insights.features.smoothed import TOPICS, principal
from deeper_insights.graphs.graph import Graph, inverse, per_graph
from deeper_insights.graphs.keys import NodeKeys

FALSE_ALARMS = 0.01  # the chance that a test takes any of the noise columns for related
SAMPLED_NODES, SAMPLED_EDGES = 5000, 50_000  # these show a correlation of 0.07, and of 0.02
MOST_VALUES = 5_000_000  # of the features at the sampled edges, which bounds the time
# A group of columns is summarised by so many principal components of so many of its fullest.
COMPONENTS, FULLEST = 4, 128
OUTLIER = 3  # deviations, at which values are clipped: two rare ones may meet by chance
WIDE_KINDS = ("text", "list", "encoded")


def related_features(graph: Graph) -> np.ndarray:
    """A mask of the features."""
    related = np.ones(graph.features.shape[1], dtype=bool)
    if not (graph.has_features and graph.edges):
        return related
    nodes = per_graph(NodeKeys, graph).sample(np.arange(graph.nodes), SAMPLED_NODES)
    sample = sp.csc_array(graph.features[nodes])
    mostly_filled = 2 * np.diff(sample.indptr) > len(nodes)
    blocks = _blocks(graph, mostly_filled)
    groups = [(number, group) for number, block in enumerate(blocks) for group in block]
    components = [_components(sample, group, mostly_filled) for _, group in groups]
    group_of = np.repeat(np.arange(len(groups)), [each.shape[1] for each in components])
    block_of = np.array([number for number, _ in groups])[group_of]

    degree = np.log1p(np.diff(graph.adjacency.indptr))[nodes]
    across = _correlations(np.hstack(components), group_of, degree)
    columns = [np.concatenate(block) for block in blocks]
    along_edges = _autocorrelations(graph, sample, columns)
    found = _significant(along_edges)
    found[block_of[_significant(across).any(axis=1)]] = True
    # Many columns may each say too little to show, and much together.
    if not found.all() and chdtrc(sum(~found), sum(along_edges[~found] ** 2)) > FALSE_ALARMS:
        related[np.concatenate([columns[number] for number in np.flatnonzero(~found)])] = False
    return related


def differs_by_group(rows: sp.csr_array, groups: np.ndarray) -> np.ndarray:
    """A mask of the columns, by analysis of variance with Bonferroni's correction."""
    if not rows.shape[1]:
        return np.zeros(0, dtype=bool)
    from sklearn.feature_selection import f_classif  # a slow import, which most graphs are spared

    with warnings.catch_warnings(action="ignore"):  # a constant column gives NaN
        return f_classif(rows.astype(float), groups)[1] * rows.shape[1] < FALSE_ALARMS


def fullest(features: sp.csr_array | sp.csc_array, count: int) -> np.ndarray:
    """The columns that are zero least often."""
    return np.argsort(-features.count_nonzero(axis=0), kind="stable")[:count]


def _blocks(graph: Graph, mostly_filled: np.ndarray) -> list[list[np.ndarray]]:
    """The features that stand or fall together, in groups that are tested against each other.

    A text has two groups, as words that occur together show topics even if the edges don't.
    """
    width = graph.features.shape[1]
    blocks = []
    for _, kind, start, stop in graph.blocks or [("", "matrix", 0, width)]:
        columns = np.arange(start, stop)
        if kind == "matrix":
            alone = mostly_filled[columns] | (len(columns) <= TOPICS)
            if alone.sum() <= TOPICS:
                blocks += [[column] for column in columns[alone, None]]
                columns = columns[~alone]
        parts = 2 if kind in (*WIDE_KINDS, "matrix") else 1
        if len(columns):
            blocks.append([columns[part::parts] for part in range(min(parts, len(columns)))])
    return blocks


def _components(sample: sp.csc_array, group: np.ndarray, mostly_filled: np.ndarray) -> np.ndarray:
    """The group's main components, standardised."""
    group = group[fullest(sample[:, group], FULLEST)]
    values = sample[:, group].toarray()
    # Of a word only its presence counts, or the shortest texts would make the components.
    values = np.where(mostly_filled[group], values, np.sign(values))
    values = principal(values * inverse(abs(values).max(keepdims=True)), COMPONENTS)
    return (values * inverse(values.std(axis=0))).clip(-OUTLIER, OUTLIER)


def _autocorrelations(graph: Graph, sample: sp.csc_array, columns: list[np.ndarray]) -> np.ndarray:
    """How alike the ends of an edge are in each set of columns: Moran's I, as a z-score."""
    edges, features = graph.adjacency, graph.features
    count = min(SAMPLED_EDGES, MOST_VALUES * graph.nodes // max(features.nnz, 1))
    keys = per_graph(NodeKeys, graph)
    nodes = keys.sample(np.arange(graph.nodes), 1 + count * graph.nodes // graph.edges)
    rows, neighbours = edges[nodes].nonzero()
    ends = np.array([nodes[rows], neighbours])
    ends = ends[:, keys.ranks[ends[0]] < keys.ranks[ends[1]]]
    owners = np.repeat(np.arange(len(columns)), list(map(len, columns)))
    sums = sp.csr_array((np.ones(len(owners)), (np.concatenate(columns), owners)))
    mean = sample.mean(axis=0, dtype=float)
    variance = sample.astype(float).power(2).mean(axis=0) - mean**2
    towards_mean = sp.csr_array(sp.diags_array(mean) @ sums)

    def centred_products(part: slice) -> np.ndarray:
        first, second = features[ends[0, part]], features[ends[1, part]]
        return ((first * second) @ sums - (first + second) @ towards_mean).toarray()

    products = by_rows(centred_products, ends.shape[1]) + mean**2 @ sums
    products += variance @ sums / (graph.nodes - 1)  # two nodes differ by chance a little more
    # The larger of two estimates, as each is too small for some columns that are mostly zero.
    noise = np.maximum(np.square(products).sum(axis=0), len(products) * variance**2 @ sums)
    return products.sum(axis=0) * inverse(np.sqrt(noise))


def _correlations(values: np.ndarray, group_of: np.ndarray, degree: np.ndarray) -> np.ndarray:
    """Of each component with the degree and with those of the other groups, as z-scores."""
    degree = (degree - degree.mean()) * inverse(degree.std(keepdims=True).round(9))
    values = values - values.mean(axis=0)
    scores = values.T @ np.column_stack([values, degree]) / np.sqrt(len(values))
    return scores * (group_of[:, None] != np.append(group_of, -1))


def _significant(scores: np.ndarray) -> np.ndarray:
    """By two-sided tests with Bonferroni's correction."""
    return 2 * ndtr(-abs(scores)) * scores.size < FALSE_ALARMS
