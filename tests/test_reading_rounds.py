"""A graph that is read once: its relations, its columns, its texts, and labels in rounds."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from deeper_insights import InputError
from deeper_insights.graphs.graph import Graph
from deeper_insights.reading.edges import weights
from deeper_insights.reading.options import Options
from deeper_insights.reading.sources import GraphReader, read_dataset
from deeper_insights.reading.tables import sheet

EDGES = pd.DataFrame({"source": [*"abcb"], "target": [*"bcda"]})
ENDS = {"a": "x", "d": "y"}
TITLES = ["Red fox", "Red hen", "Blue cod", "Blue eel"]
NODES = pd.DataFrame({"id": [*"abcd"], "title": TITLES, "section": ["x", None, None, "y"]})


def read(graph=EDGES, labels=ENDS, features=None, nodes=None, **options):
    return read_dataset(graph, labels, features, Options(**options), nodes)


def arcs(data):
    return [
        " ".join(data.nodes[m.tocoo().row] + data.nodes[m.tocoo().col])
        for m in data.graph.relations
    ]


def columns(data):
    return [(block.name, block.kind) for block in data.graph.blocks]


@pytest.mark.parametrize(
    ("more", "options", "wanted"),
    [
        ({}, {}, []),
        ({}, {"directed": True}, ["ab ba bc cd"]),
        ({"Type": ["Directed"] * 2 + ["Undirected", "Directed"]}, {}, ["ab ba bc cd dc"]),
        ({"type": [*"qppp"]}, {"directed": True}, ["ba bc cd", "ab"]),
        ({"type": [*"qpQq"]}, {}, ["ab ba cd dc", "bc cb"]),
        ({"type": [*"qpqq"]}, {"edge_types": "none"}, []),
        ({"how": [1, 2, 1, 1]}, {"edge_types": "how"}, ["ab ba cd dc", "bc cb"]),
        ({"label": [*"pqrs"]}, {}, []),
    ],
)
def test_directions_and_types(more, options, wanted):
    data = read(EDGES.assign(**more), **options)
    assert arcs(data) == wanted
    assert np.array_equal(data.graph.adjacency.toarray(), nx.to_numpy_array(nx.path_graph(4)))


def test_rare_types_share_a_relation(monkeypatch):
    monkeypatch.setattr(weights, "MOST_RELATIONS", 2)
    assert arcs(read(EDGES.assign(type=[*"pqrp"]), directed=True)) == ["ab ba", "bc cd"]


def test_a_matrix_has_directions_unless_it_is_symmetric_or_one_half():
    cycle, labels = np.roll(np.eye(3), 1, axis=1), [0, 1, -1]
    assert np.array_equal(read(cycle, labels).graph.relations[0].toarray(), cycle)
    for matrix in (cycle + cycle.T, np.triu(cycle + cycle.T)):
        assert not read(matrix, labels).graph.relations


def test_relations_and_blocks_are_stored(tmp_path):
    graph = read(features=np.eye(4), nodes=NODES, graph=nx.DiGraph(["ab", "cb", "cd"])).graph
    graph.save(tmp_path / "g.npz")
    graph.memo["a closure"] = lambda: None
    for copy in (Graph.load(tmp_path / "g.npz"), pickle.loads(pickle.dumps(graph))):
        assert copy.blocks == (("title", "text", 0, 2), ("features", "matrix", 2, 6))
        assert [matrix.toarray().sum(axis=1).tolist() for matrix in copy.relations] == [
            [1, 0, 2, 0]
        ]
    Graph.of(np.eye(2)).save(tmp_path / "g.npz")
    assert len(np.load(tmp_path / "g.npz").files) == 9


def test_rounds_need_no_file_and_share_the_graph(tmp_path):
    paths = tmp_path / "e.csv", tmp_path / "n.csv"
    for table, path in zip((EDGES, NODES.drop(columns="section")), paths, strict=True):
        table.to_csv(path, index=False)
    rounds = [ENDS, {"a": "x", "b": "z", "c": "y"}]
    at_once = [read(paths[0], labels, nodes=paths[1], keep_columns="title") for labels in rounds]
    reader = GraphReader(paths[0], None, Options(keep_columns="title"), paths[1])
    for path in paths:
        path.unlink()
    reader = pickle.loads(pickle.dumps(reader))
    later = list(map(reader.dataset, rounds))
    assert later[0].graph is later[1].graph
    for one, other in zip(at_once, later, strict=True):
        assert (one.summary, list(one.labels)) == (other.summary, list(other.labels))
        assert (one.graph.features != other.graph.features).nnz == 0 and one.kept.equals(other.kept)
    with pytest.raises(InputError, match="missing from"):
        reader.dataset({"a": "x", "z": "y"})


def test_text_names_a_column_or_an_attribute():
    network = nx.from_pandas_edgelist(EDGES)
    for name in ("title", "section"):
        nx.set_node_attributes(network, NODES.set_index("id")[name].dropna().to_dict(), name)
    for data in (
        read(network, "section", "title"),
        read(network, None, ["title"], label_columns="section"),
        read(EDGES, "section", nodes=NODES),
        read(EDGES, "section", "title", NODES.assign(n=[4, 2, 7, 7])),
    ):
        assert (list(data.labels), columns(data)) == ([0, -1, -1, 1], [("title", "text")])
        assert not data.warnings
    assert "features=['title']" in read(network, "section").warnings[0]


def test_names_are_text_unless_they_are_the_ids():
    edges, labels = (
        EDGES.replace(dict(zip("abcd", TITLES, strict=True))),
        {"Red fox": 1, "Blue eel": 2},
    )
    for nodes in (NODES[["title"]], NODES.assign(id=TITLES)[["id", "title"]]):
        assert not read(edges, labels, nodes=nodes).graph.has_features
        x = read(edges, labels, nodes=nodes, column_kinds="title:text").graph.features
        assert x.toarray().tolist() == [[1, 0], [1, 0], [0, 1], [0, 1]]  # the blue come first
    nodes = NODES[["id"]].assign(name=["libfox", "libhen", "pycod", "pyeel"])
    assert columns(read(nodes=nodes, column_kinds="name:text")) == [("name", "text")]


def test_nested_columns(tmp_path):
    nodes = NODES[["id"]].assign(
        place=[
            {"size": size, "where": {"town": town}}
            for size, town in zip([4, 2, 7, 7], "ppqq", strict=True)
        ],
        visits=[[{"day": 1}]] * 4,
        picture=[b"\xff", b"\xfe"] * 2,
    )
    nodes.to_parquet(tmp_path / "n.parquet")
    wanted = [("place.size", "number"), ("place.where.town", "category")]
    assert columns(read(nodes=tmp_path / "n.parquet")) == wanted
    assert "Column 'place': left out, as it is nested or binary" in read(nodes=nodes).summary


def test_the_work_on_a_header_is_proportional_to_its_columns(tmp_path, monkeypatch):
    calls, bare_name = [], sheet.bare_name
    monkeypatch.setattr(sheet, "bare_name", lambda name: calls.append(name) or bare_name(name))
    genes = pd.DataFrame(np.random.default_rng(0).random((4, 300)), [*"abcd"]).add_prefix("g")
    genes.rename_axis("id").to_csv(tmp_path / "n.csv")
    assert read(nodes=tmp_path / "n.csv").graph.features.shape == (4, 300)
    assert len(calls) < 5 * 300
