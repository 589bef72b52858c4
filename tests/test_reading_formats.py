"""Graph files that are hard to read, and random graphs that other libraries have written."""

import json
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from deeper_insights import InputError
from deeper_insights.reading.options import Options
from deeper_insights.reading.sources import read_dataset

FILES = Path(__file__).parent / "inputs" / "graph_files"
# The edges, and the labels where the file has any.
RIGHT = {
    "some_labels.gexf": ("12 13 14 23 24 34 45 56 57 58 67 68 78", "1a 2a 7b 8b"),
    "attribute_named_label.gexf": ("ab bc", "au cv"),
    "node_attributes.net": ("ab bc", "au cv"),
    "nested.graphml": ("ax xy yz", ""),
    "two_mode_matrix.net": ("ax ay by bz", ""),
    "inline_comment.adjlist": ("ab ac de", ""),
    "relations.net": ("ab bc", ""),
    "byte_order_mark.net": ("ab bc", ""),
    "namespace_1_2.gexf": ("ab bc", ""),
    "key_without_name.graphml": ("ab bc", ""),
    "mixed_directions.gexf": ("ab bc", ""),
    "mixed_directions.graphml": ("ab bc", ""),
    "type_short.gexf": ("ab bc", "aA"),
}
NODES = 9


def read(path, labels=None, **options):
    return read_dataset(path, labels, None, Options(**options), unlabelled_ok=True)


def saved(folder, name, text):
    (folder / name).write_text(text if isinstance(text, str) else json.dumps(text))
    return folder / name


def pairs(data, matrix=None):
    rows, columns = (
        np.triu(data.graph.adjacency.toarray()) if matrix is None else matrix
    ).nonzero()
    return " ".join(sorted(data.nodes[rows] + data.nodes[columns]))


def given(data):
    return " ".join(data.nodes[i] + data.classes[k] for i, k in enumerate(data.labels) if k >= 0)


@pytest.mark.parametrize("name", RIGHT)
def test_a_hard_file(name):
    data = read(FILES / name, target="class")
    assert (pairs(data), given(data)) == RIGHT[name]


def test_weights_that_were_lost():
    weights = read(FILES / "default_for_all.graphml").graph.adjacency
    assert weights[1, 2] / weights[0, 1] == pytest.approx(5)
    weights = read(FILES / "exponent_without_dot.gml").graph.adjacency
    assert weights[0, 1] / weights[1, 2] < 1e-4


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("mixed_directions.gexf", ["ab bc cb"]),
        ("mixed_directions.graphml", ["ab bc cb"]),
        ("relations.net", ["bc", "ab"]),
    ],
)
def test_directions_and_relations_that_a_file_declares(name, wanted):
    data = read(FILES / name)
    assert [pairs(data, matrix) for matrix in data.graph.relations] == wanted


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("two_graphs.graphml", None, "'G' and number 2"),
        ("two_networks.paj", None, "'x' and 'y'"),
        ("g.gml", 'graph [ name "p" ] graph [ name "q" ]', "'p' and 'q'"),
        ("g.gml", "graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", "2, which is no node"),
        ("g.gml", "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ]", "ends early"),
        ("g.net", "*Vertices 2\n*Edges\n1 3\n", "'3', which is no vertex"),
        ("g.net", "*Vertices 2\n*Matrix\n0 1 1\n", "2 rows of 2"),
        ("g.graphml", "<graphml><graph><hyperedge/></graph></graphml>", "hyperedges"),
        ("g.adjlist", "a 1\nb {}\n", "multiline"),
        ("g.json", {"a": ["b"]}, "no lists of 'nodes' and 'links'"),
    ],
)
def test_a_file_is_refused_by_name(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(FILES / name if text is None else saved(tmp_path, name, text))


@pytest.mark.parametrize(
    "graph",
    [
        {
            "nodes": [{"name": n} for n in "abc"],
            "links": [{"source": i, "target": i + 1} for i in (0, 1)],
        },
        {
            "nodes": [{"id": n} for n in "abc"],
            "edges": [{"from": a, "to": b} for a, b in ("ab", "bc")],
        },
        nx.cytoscape_data(nx.path_graph("abc")),
    ],
)
def test_json_of_other_programs(tmp_path, graph):
    data = read(saved(tmp_path, "g.json", graph))
    assert (pairs(data), data.graph.has_features) == ("ab bc", False)


def test_an_attribute_that_changes_over_time(tmp_path):
    values = '<attvalue for="0" value="1" end="2"/><attvalue for="0" value="5" start="2"/>'
    text = (FILES / "type_short.gexf").read_text().replace('<attvalue for="0" value="1"/>', values)
    data = read(saved(tmp_path, "g.gexf", text))
    assert "'k' changes over time" in data.warnings[0] and not data.graph.has_features


def random_graph(seed):
    """Every attribute is such that each library can write it."""
    rng, network = np.random.default_rng(seed), nx.DiGraph() if seed % 2 else nx.Graph()
    names = [f"{rng.choice(['n', 'é', 'a b', 'x&y', 'C#'])}{i}" for i in rng.permutation(NODES)]
    for i, name in enumerate(names):
        network.add_node(name, mass=rng.normal() * 1e-7, colour=["red", "sky blue"][i // 3 % 2])
    nx.set_node_attributes(network, dict(zip(names, "pqpq", strict=False)), "class")
    for i, name in enumerate(names):
        for step in (1, rng.integers(2, 5)):
            weight, kind = 10.0 ** -rng.integers(4, 7), ["likes", "sees"][bool(step > 1)]
            network.add_edge(name, names[(i + step) % NODES], weight=float(weight), relation=kind)
    return network


def by_igraph(method):
    def write(network, path):
        graph = pytest.importorskip("igraph").Graph.from_networkx(network, "name")
        graph.vs["class"] = [label or "" for label in graph.vs["class"]]
        if method == "write_pajek":
            graph.vs["id"] = graph.vs["name"]
        getattr(graph, method)(str(path))

    return write


def by_pandas(method, **arguments):
    def write(network, path):
        nodes = pd.DataFrame.from_dict(dict(network.nodes(data=True)), "index")
        getattr(nodes, method)(path.with_stem("nodes"), **arguments)
        getattr(nx.to_pandas_edgelist(network), method)(path, **arguments)

    return write


def write_pajek(network, path):
    for *_, data in network.nodes(data=True):  # networkx writes only text
        data["mass"] = f"{data['mass']!r}"
    nx.write_pajek(network, path)


# A writer, and what its format keeps beyond the weighted edges.
WRITERS = {
    "networkx.graphml": (nx.write_graphml, "attributes types directions"),
    "networkx.gexf": (nx.write_gexf, "attributes types directions"),
    "networkx.gml": (nx.write_gml, "attributes types directions"),
    "networkx.net": (write_pajek, "attributes types directions"),
    "networkx.json": (
        lambda network, path: path.write_text(
            json.dumps(nx.node_link_data(network, edges="edges"))
        ),
        "attributes types directions",
    ),
    "networkx.tsv": (lambda g, path: nx.write_weighted_edgelist(g, path, delimiter="\t"), ""),
    "igraph.graphml": (by_igraph("write_graphml"), "attributes types directions"),
    "igraph.gml": (by_igraph("write_gml"), "attributes types directions"),
    "igraph.net": (by_igraph("write_pajek"), "directions"),
    "pandas.csv": (by_pandas("to_csv"), "attributes types"),
    "pandas.txt": (by_pandas("to_csv", sep=";", decimal=","), "attributes types"),
    "pandas.parquet": (by_pandas("to_parquet"), "attributes types"),
    "pandas.xlsx": (by_pandas("to_excel"), "attributes types"),
    "matrix.csv": (lambda g, path: nx.to_pandas_adjacency(g).to_csv(path), "directions"),
}


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("name", WRITERS)
def test_a_random_graph_reads_back_the_same(tmp_path, name, seed):
    (write, keeps), network = WRITERS[name], random_graph(seed)
    write(network.copy(), path := tmp_path / name)
    nodes = path.with_stem("nodes") if name.startswith("pandas") else None
    options = Options(scaling="none", directed=seed % 2 and "directions" not in keeps)
    data = read_dataset(path, None, None, options, nodes, unlabelled_ok=True)
    assert sorted(data.nodes) == sorted(network)

    weights = nx.to_numpy_array(network, data.nodes)
    unit = weights.max() / data.graph.adjacency.max()
    np.testing.assert_allclose(unit * data.graph.adjacency.toarray(), np.fmax(weights, weights.T))
    likes = nx.subgraph_view(network, filter_edge=lambda a, b: network[a][b]["relation"] == "likes")
    likes = nx.to_numpy_array(likes, data.nodes)
    wanted = [likes, weights - likes] if "types" in keeps else [weights] * (seed % 2)
    found = [unit * matrix.toarray() for matrix in data.graph.relations]
    np.testing.assert_allclose(found, wanted, rtol=1e-6)
    if "attributes" in keeps:
        table = pd.DataFrame([network.nodes[node] for node in data.nodes])
        assert list(np.append(data.classes, "")[data.labels]) == list(table["class"].fillna(""))
        x = {b.name: data.graph.features[:, b.start : b.stop].toarray() for b in data.graph.blocks}
        assert x.keys() == {"mass", "colour"}
        np.testing.assert_allclose(x["mass"].ravel(), table["mass"], rtol=1e-5)
        assert np.array_equal(x["colour"], pd.get_dummies(table["colour"]))
