"""What the edges say about a node. Its own label is never part of that."""

import numpy as np
import scipy.sparse as sp

from deeper_insights.graphs.graph import Graph

MAX_STEPS = 6  # a label further away says next to nothing


def nearest_labels(
    graph: Graph, is_given: np.ndarray, members: sp.csr_array, nodes: np.ndarray
) -> tuple[np.ndarray, sp.csr_array]:
    """How many steps away the nearest labels are, and how many such paths end in each group.

    `members` is nodes × groups. Zero steps mean no label within `MAX_STEPS`, or within two for a
    node that has one itself.
    """
    links, given = _links(graph.adjacency), _only(is_given) @ members
    hops = graph.hops_from(np.flatnonzero(is_given), MAX_STEPS)
    levels = [given]
    for step in range(1, MAX_STEPS + 1):
        levels.append(_only(hops == step) @ links @ levels[-1])
    paths = sum(level[nodes] for level in levels[1:])
    steps = np.nan_to_num(hops[nodes], posinf=0).astype(int)

    from_given = _only(is_given[nodes]) @ links[nodes]
    one = from_given @ given
    from_lonely = _only(one.sum(axis=1) == 0) @ from_given
    there_and_back = sp.diags_array(from_lonely.sum(axis=1)) @ given[nodes]
    two = from_lonely @ levels[1] - there_and_back
    steps += (one.sum(axis=1) > 0) + 2 * (two.sum(axis=1) > 0)
    return steps, paths + one + two


def neighbours_by_group(graph: Graph, members: sp.csr_array, nodes: np.ndarray) -> sp.csr_array:
    return _links(graph.adjacency[nodes]) @ members


def shown_neighbours(
    graph: Graph, is_given: np.ndarray, nodes: np.ndarray, among: np.ndarray, count: int
) -> sp.csr_array:
    """Some of each node's neighbours in `among`: those with a label first, then by weight."""
    rows = graph.adjacency[nodes][:, among]
    rows.data = rows.data / rows.data.max(initial=0) + is_given[among][rows.indices]
    return largest(rows, count)


def largest(rows: sp.csr_array, count: int) -> sp.csr_array:
    """The largest entries of each row, stored in falling order."""
    lengths = np.diff(rows.indptr)
    row = np.repeat(np.arange(len(lengths)), lengths)
    order = np.lexsort((-rows.data, row))[np.arange(rows.nnz) - rows.indptr[row] < count]
    starts = np.append(0, lengths.clip(max=count).cumsum())
    return sp.csr_array((rows.data[order], rows.indices[order], starts), rows.shape)


def indicators(codes: np.ndarray, groups: int) -> sp.csr_array:
    """Nodes × groups. A node with a negative code is in none."""
    nodes = np.flatnonzero(codes >= 0)
    return sp.csr_array((np.ones(len(nodes)), (nodes, codes[nodes])), (len(codes), groups))


def _links(adjacency: sp.csr_array) -> sp.csr_array:
    return sp.csr_array(
        (np.ones(adjacency.nnz), adjacency.indices, adjacency.indptr), adjacency.shape
    )


def _only(rows: np.ndarray) -> sp.csr_array:
    """Multiplied from the left, it empties the other rows."""
    return sp.diags_array(rows.astype(float)).tocsr()
