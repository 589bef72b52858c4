"""Exports of other programs, in `inputs/`. Each is two cliques of four, joined by one edge."""

from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from torch_geometric.data import Data

from deeper_insights import InputError, predict
from deeper_insights.reading.options import Options
from deeper_insights.reading.sources import read_dataset

INPUTS = Path(__file__).parent / "inputs"
CLIQUES = nx.to_numpy_array(nx.barbell_graph(4, 0))
ENDS = "a......b"
# The files in each role, then what differs from ids 1 to 8, the labels `ENDS` and no features.
CASES = {
    "r_write_table": ("edges.txt labels.csv", {}),
    "r_write_table_features": ("edges.csv labels.csv features.txt", {"x": [0.91, 0.12]}),
    "r_write_csv_features": ("edges.csv labels.csv features.csv", {"x": [0.91, 0.12]}),
    "one_node_table": ("edges.csv nodes.csv nodes.csv", {"labels": "10101010", "x": [30]}),
    "cytoscape_sif": ("edges.sif labels.csv", {"labels": "a.....b."}),
    "neo4j_type_middle": ("edges.csv nodes.csv", {"labels": "a.....b."}),
    "ids_scientific": ("edges.csv labels.csv", {"first": 99997, "labels": "...a...b"}),
    "ids_scientific_one_column": ("edges.csv labels.csv", {"first": 99997}),
    "ids_float": ("edges.csv labels.csv", {}),
    "gephi": ("edges.csv nodes.csv", {"labels": "0......1"}),
    "string_links": ("links.txt labels.csv", {"prefix": "9606.P"}),
    "unlabelled_minus_one": ("edges.csv labels.csv", {"labels": "0......1"}),
    "unlabelled_na": ("edges.csv labels.csv", {}),
    "unlabelled_question": ("edges.csv labels.csv", {}),
    "matrix_market": ("edges.mtx labels.csv", {}),
    "ogb_raw": (
        "edge.csv node-label.csv node-feat.csv",
        {"first": 0, "labels": "0......1", "x": [0.91, 0.12]},
    ),
    "graphml": ("graph.graphml labels.csv", {}),
    "gexf": ("graph.gexf labels.csv", {}),
    "pajek": ("graph.net labels.csv", {}),
    "pandas_unnamed": ("edges.csv labels.csv", {}),
    "networkx_edgelist": ("edges.txt labels.csv", {}),
    "trailing_comment": ("edges.csv labels.csv", {}),
    "second_npz_labels": ("graph.npz labels.npz", {"first": 0, "labels": "1......0"}),
    "second_npz_features": (
        "graph.npz - features.npz",
        {"first": 0, "labels": "0......1", "x": [0.91, 0.12]},
    ),
    "parquet_unnamed_index": (
        "edges.csv labels.csv features.parquet",
        {"prefix": "g", "x": [0.91, 0.12]},
    ),
    "parquet_list_column": ("edges.csv labels.csv features.parquet", {"x": [0.91, 0.12]}),
}


def paths(case, names=None):
    names = [*(names or CASES[case][0]).split(), "-"][:3]
    return [None if name == "-" else INPUTS / case / name for name in names]


def read(case, **options):
    return read_dataset(*paths(case), Options(**options))


@pytest.mark.parametrize("case", CASES)
def test_an_export_gives_the_two_cliques(case):
    data, wanted = read(case, scaling="none"), CASES[case][1]
    first, prefix = wanted.get("first", 1), wanted.get("prefix", "")
    assert list(data.nodes) == [f"{prefix}{first + i}" for i in range(8)]
    assert np.array_equal(data.graph.adjacency.toarray() > 0, CLIQUES)
    assert "".join(np.append(data.classes, ".")[data.labels]) == wanted.get("labels", ENDS)
    assert list(data.graph.features.toarray()[0]) == pytest.approx(wanted.get("x", []))
    assert not data.warnings


def test_the_score_of_string_is_the_weight():
    weights = read("string_links").graph.adjacency
    assert weights[3, 4] < weights[0, 1] == 1


def test_the_summary_says_that_ids_were_matched():
    assert "Ids matched as numbers: 1, such as 1e+05 to 100000" in read("ids_scientific").summary


def test_a_named_file_is_never_ignored():
    with pytest.raises(InputError, match=r"absent\.npz: no such file"):
        read_dataset(*paths("second_npz_labels", "graph.npz absent.npz"), Options())
    with pytest.raises(InputError, match="no array 'attr'"):
        read_dataset(*paths("second_npz_labels", "graph.npz - graph.npz"), Options())


@pytest.mark.parametrize("role", ["features", "nodes"])
def test_a_large_count_does_not_drown_indicators(role):
    edges, labels, table = paths("mixed_features", "edges.csv labels.csv features.csv")
    features, nodes = (table, None) if role == "features" else (None, table)
    x = read_dataset(edges, labels, features, Options(), nodes).graph.features.toarray()
    assert np.ptp(x, axis=0).max() == 1  # an indicator's range
    data = read_dataset(edges, labels, features, Options(scaling="rows"), nodes)
    assert "flattens" in data.warnings[0]


def cliques(**changes):
    ends, mask = torch.tensor(np.array(CLIQUES.nonzero())), torch.arange(8) % 7 == 0
    return Data(
        edge_index=ends, num_nodes=8, **{"y": torch.arange(8) // 4, "train_mask": mask} | changes
    )


@pytest.mark.parametrize("name", ["edge_weight", "edge_attr"])
@pytest.mark.parametrize("shape", [(-1,), (-1, 1)])
def test_pyg_weights(name, shape):
    weights = CLIQUES.copy()
    weights[3], weights[:, 3] = 0.1 * CLIQUES[3], 0.1 * CLIQUES[3]
    weights[3, 4] = weights[4, 3] = 50
    data = cliques(**{name: torch.tensor(weights[CLIQUES > 0]).reshape(shape)})
    assert np.array_equal(
        read_dataset(data, None, None, Options()).graph.adjacency.toarray(), weights
    )
    assert list(predict(data, method="lp")["label"]) == [0, 0, 0, 1, 1, 1, 1, 1]


def test_pyg_brings_features_and_types_but_no_edge_features():
    graph = cliques(edge_attr=torch.ones(26, 3), x=torch.eye(8), edge_type=torch.arange(26) % 2)
    data = read_dataset(graph, None, None, Options())
    assert np.array_equal(data.graph.features.toarray(), np.eye(8))
    assert len(data.graph.relations) == 2
    assert "edge_attr is unused" in data.warnings[0]


@pytest.mark.parametrize("splits", [1, 2])
@pytest.mark.parametrize("dtype", [torch.uint8, torch.int8, torch.int16, torch.uint32, torch.half])
def test_pyg_masks_and_types(splits, dtype):
    mask = torch.stack([torch.arange(8) % 7 == 0, torch.ones(8, dtype=bool)][:splits], dim=1)
    graph = cliques(train_mask=mask, y=(torch.arange(8) // 4).to(dtype))
    data = read_dataset(graph, None, None, Options())
    assert (list(data.classes), list(data.labels)) == ([0, 1], [0, *[-1] * 6, 1])
    assert len(data.warnings) == splits - 1
    data = read_dataset(graph, {1: "a", 6: "b"}, None, Options())
    assert (list(data.labels), data.warnings) == ([-1, 0, -1, -1, -1, -1, 1, -1], [])


@pytest.mark.parametrize("twin", ["CAFÉ", "café."])
def test_ids_that_look_alike_stay_apart_with_a_warning(twin):
    edges = pd.DataFrame({"source": ["café", twin], "target": ["a", "b"]})
    data = read_dataset(edges, {"a": "x", "b": "y"}, None, Options())
    assert len(data.nodes) == 4 and "look alike" in data.warnings[0]
