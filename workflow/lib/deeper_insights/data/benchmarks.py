"""Read the benchmark graphs, in whichever form their makers published them."""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from deeper_insights.data.checksums import open_checked
from deeper_insights.data.truth import TEST, TRAIN, VALIDATION, Truth
from deeper_insights.data.unpickling import RestrictedUnpickler
from deeper_insights.features.columns import scaling
from deeper_insights.graphs.graph import Graph, canonical


def pickled_matrices(dataset: str, folder: Path) -> tuple[Graph, Truth]:
    archive = zipfile.ZipFile(open_checked(dataset, folder)[0])

    def matrix(name: str) -> Any:
        if name not in archive.namelist():
            return None
        file = archive.open(name)
        np.lib.format.read_magic(file)
        np.lib.format.read_array_header_1_0(file)
        return RestrictedUnpickler(file).load().item()

    labels = np.load(archive.open("node_label.npy"))
    return _joined(matrix("adj_matrix.npy").nonzero(), matrix("node_attr.npy"), labels)


def plain_arrays(dataset: str, folder: Path) -> tuple[Graph, Truth]:
    arrays = np.load(open_checked(dataset, folder)[0])
    graph, truth = _joined(arrays["edges"].T, arrays["node_features"], arrays["node_labels"])
    masks = [arrays[f"{role}_masks"] for role in ("train", "val", "test")]
    return graph, truth._replace(public=np.select(masks, [TRAIN, VALIDATION, TEST]).astype(np.int8))


def two_tables(dataset: str, folder: Path) -> tuple[Graph, Truth]:
    """Pairs of whole numbers, perhaps under a header: the edges, then each node's class."""
    edges, labels = (
        np.fromregex(file, rb"(?m)^(\d+)[ ,](\d+)", "i8,i8").view(int).reshape(-1, 2)
        for file in open_checked(dataset, folder)
    )
    nodes, labels = labels[labels[:, 0].argsort()].T
    return _joined(np.searchsorted(nodes, edges.T), None, labels, nodes)


def _joined(ends: Any, features: Any, labels: np.ndarray, nodes: Any = None) -> tuple[Graph, Truth]:
    """Unweighted, and with the features scaled as those of a user's graph would be."""
    links = sp.csr_array((np.ones(len(ends[0])), tuple(ends)), shape=(len(labels),) * 2) > 0
    if features is not None:
        features = canonical(features)
        features = scaling.Scaler(scaling.choose(features)).fit_transform(features)
    classes, codes = np.unique(labels, return_inverse=True)
    return Graph.of(links, features), Truth.of(codes, list(classes), nodes=nodes)
