"""Other programs' exports, and their neighbours: the right graph, or a message with the cause."""

import re

import networkx as nx
import pandas as pd
import pytest

from deeper_insights import InputError
from deeper_insights.reading.options import Options
from deeper_insights.reading.sources import read_dataset
from reading_helpers import ENDS, INPUTS, RING, advised, given, links, read_case, reader_in, spread

EXPORTS = INPUTS / "exports"
TAGS = {"several_labels", "label_set_order"}
FEATURES = {"dgl_csv": 3, "label_in_features": 2, "new_nodes": 10, "word2vec_features": 6}


@pytest.fixture
def read(tmp_path):
    return reader_in(tmp_path)


def assert_ring(data):
    assert links(data) == {"a-b", "b-c", "c-d", "a-d"} and len(data.nodes) == 4
    assert given(data) == {"a": "x", "c": "y"}


@pytest.mark.parametrize(
    "name", sorted({p.name for p in EXPORTS.iterdir()} - {"numeric_target", *TAGS})
)
def test_an_export_has_its_nodes_features_and_groups(name):
    case, data = read_case(EXPORTS / name)
    assert (len(data.nodes), data.graph.features.shape[1]) == (case["nodes"], FEATURES.get(name, 0))
    assert not data.warnings
    assert spread(data, case["expect"]) == case["expect"]


def test_exports_whose_target_is_no_class():
    assert given(read_case(EXPORTS / "numeric_target")[1])["12"] == 191.06
    assert given(read_case(EXPORTS / "several_labels")[1])["4"] == "film;travel"
    assert set(given(read_case(EXPORTS / "label_set_order")[1]).values()) == {"a;b", "c"}


@pytest.mark.parametrize(
    "edges",
    [
        f"```csv\n{RING}```\n",
        f"{RING}Total,4\n",
        f"{RING}\nGrand total:,\n",
        f"{RING},Sum\n",
        f"{RING}Total,Total\n",
        "SUID,name\n" + "".join(f"7,{a} (pp) {b}\n" for a, b in ["ab", "bc", "cd", "da"]),
        "source,target\na,b\nb,c\nsource,target\nc,d\nd,a\n",
        "| source | target |\n|---|:---:|\n| a | b |\n| b | c |\n| c | d |\n| d | a |\n",
        " source | target\n--------+-------\n a | b\n b | c\n c | d\n d | a\n(4 rows)\n",
        "a b # the first\nb c\nc d\nd a\n",
        "note:IGNORE,:START_ID,:END_ID,weight:IGNORE\nx,a,b,u\nx,b,c,u\nx,c,d,u\nx,d,a,u\n",
        "name,interaction\n"
        + "".join(f"{a} (p (q)) {b},p (q)\n" for a, b in ["ab", "bc", "cd", "da"]),
        ",a,b,c,d\na,0,1,0,1\nb,1,0,1,0\nc,0,1,0,1\nd,1,0,1,0\n",
        "who;d;b;c;a\na;1;1;;-\nb;;-;1;1\nc;1;1;-;\nd;-;;1;1\n",
        '"a" "b" "c" "d"\n"a" 0 1 0 1\n"b" 0 0 1 0\n"c" 0 0 0 1\n"d" 0 0 0 0\n',
        ",a,b,c,d,Total\na,0,1,0,1,2\nb,1,0,1,0,2\nc,0,1,0,1,2\nd,1,0,1,0,2\nTotal,2,2,2,2,8\n",
        ",a,b,c,d\na,0,1,0,1\nb,1,0,1,0\nc,0,1,0,1\nd,1,0,1,0\nTotal,2,2,2,2\n",
        nx.to_pandas_adjacency(nx.cycle_graph("abcd")),
    ],
)
def test_edges_in_other_shapes(read, edges):
    data = read(edges)
    assert_ring(data)
    assert not data.warnings and not data.graph.relations


def test_a_total_is_no_node_unless_it_has_edges(read):
    for role in ("nodes", "features"):
        data = read(labels=f"{ENDS}Total,2\n", **{role: "id,n\na,1\nb,2\nc,3\nd,5\nTotal,11\n"})
        assert_ring(data)
    data = read(f"{RING}Total,a\n", nodes="id,n\na,1\nb,2\nc,3\nd,5\nTotal,11\n")
    assert "Total-a" in links(data) and data.described.all()


@pytest.mark.parametrize("header", ["source,target", "package,needs"])
@pytest.mark.parametrize("nodes", [None, "package,about\na,p q\nb,p q\nc,q r\nd,q r\n"])
def test_a_header_whose_first_word_heads_other_files(read, header, nodes):
    edges, labels = RING.replace("source,target", header), "package,section\na,x\nc,y\n"
    if header == "source,target" and not nodes:
        with pytest.raises(InputError) as refusal:
            read(edges, labels)
        assert_ring(read(edges, labels, **advised(refusal.value)))
    else:
        assert_ring(read(edges, labels, nodes=nodes))


@pytest.mark.parametrize("header", ["", "year,von,nach\n"])
def test_columns_by_number(read, header):
    edges = header + "".join(f"1999,{line}\n" for line in RING.split()[1:])
    assert_ring(read(edges, edge_columns="2,3"))


def test_a_first_edge_that_is_labelled_is_no_header(read):
    data = read("e,f\n" + RING.partition("\n")[2], "e,z\na,x\nc,y\n")
    assert "e-f" in links(data) and given(data)["e"] == "z"


@pytest.mark.parametrize(
    ("edges", "types"),
    [
        ("left,right\na,b\nb,c\nc,d\nd,a\n", 0),
        ("a likes b\nb likes c\nc hates d\nd hates a\n", 2),
    ],
)
def test_advice_leads_to_the_right_graph(read, edges, types):
    with pytest.raises(InputError) as refusal:
        read(edges)
    assert_ring(data := read(edges, **advised(refusal.value)))
    assert len(data.graph.relations) == types


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"edges": "0,1,0,1\n1,0,1,0\n0,1,0,1\n1,0,1,0\n"}, "looks like a matrix"),
        ({"edges": "a b c d\nb c\nc d a\n"}, "adjacency list"),
        ({"labels": "node,label\nA1,x\nC1,y\n"}, "Most ids do not match"),
        ({"labels": "node,label\nA,x\nc,y\n"}, "another case"),
        ({"features": "id,f\n1,2\n2,1\n3,1\n4,5\n"}, "Most ids do not match"),
    ],
)
def test_no_option_is_advised_that_cannot_help(read, inputs, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(**inputs)
    assert not re.search("--edge-columns|--accept-missing", str(refusal.value))


@pytest.mark.parametrize(
    ("edges", "nodes", "options", "wanted"),
    [
        (
            "user_id,item_id\n",
            "user_id",
            {"bipartite": True},
            "1-item_id:1 1-item_id:2 2-item_id:2",
        ),
        (
            "user_id,item_id\n",
            "item_id",
            {"bipartite": True},
            "1-user_id:1 2-user_id:1 2-user_id:2",
        ),
        ("", "node", {"bipartite": True}, "1-target:1 1-target:2 2-target:2"),
        (":START_ID(User),:END_ID(Film)\n", "n:ID(Film)", {}, "1-User:1 2-User:1 2-User:2"),
    ],
)
def test_two_kinds_of_nodes(read, edges, nodes, options, wanted):
    data = read(
        f"{edges}1,1\n1,2\n2,2\n", None, nodes=f"{nodes},label,n\n1,x,3\n2,y,5\n", **options
    )
    assert (links(data), given(data)) == (set(wanted.split()), {"1": "x", "2": "y"})
    assert list(data.described) == [True, True, False, False]


@pytest.mark.parametrize(
    ("columns", "cells"),
    [
        ("train_mask,test_mask", ["1,0", "0,1"]),
        ("is_train,is_test", ["True,False", "False,True"]),
        ("test_mask", ["false", "true"]),
        ("split", ["train", "test"]),
    ],
)
def test_masks_decide_whose_label_counts(read, columns, cells):
    train, test = cells
    table = f"id,label,{columns}\na,x,{train}\nb,x,{test}\nc,y,{train}\nd,x,{test}\n"
    for inputs in ({"labels": None, "nodes": table}, {"labels": table}, {"features": table}):
        assert_ring(data := read(**inputs))
        assert not data.graph.has_features


@pytest.mark.parametrize("role", ["nodes", "features"])
@pytest.mark.parametrize(
    "columns", ["old:IGNORE", "label", "topic", "X,Y,Size,Color", "SUID,selected"]
)
def test_columns_that_are_no_features(read, role, columns):
    rows = (
        f"{n},{n == 'a':d},{','.join([f'{i // 2 + 5}'] * len(columns.split(',')))}\n"
        for i, n in enumerate("abcd")
    )
    data = read(labels=ENDS.replace("label", "topic"), **{role: f"id,f,{columns}\n{''.join(rows)}"})
    assert_ring(data)
    assert data.graph.features.toarray().argmax(axis=0).tolist() == [0]


@pytest.mark.parametrize(
    "labels",
    [
        "node,x,y\na,1,0\nb,0,0\nc,0,1\n",
        "node,label_x,label_y\na,True,False\nc,,TRUE\n",
        pd.get_dummies(pd.Series({"a": "x", "c": "y"}), "class"),
    ],
)
def test_a_column_for_each_class(read, labels):
    assert_ring(read(labels=labels))


def test_columns_of_classes_within_a_node_table(read):
    nodes = "id,n,x,y\na,4,1,0\nb,2,0,0\nc,7,0,1\nd,7,0,0\n"
    assert_ring(data := read(labels=None, nodes=nodes, label_columns="x,y"))
    assert [block.name for block in data.graph.blocks] == ["n"]


def test_a_point_beside_decimal_commas_is_no_decimal_point(read):
    table = "id;f;g\na;1,5;1.300\nb;2\u00a0000,5;2\nc;3;4\nd;1;1\n"
    x = read(nodes=table, scaling="none").graph.features.toarray()
    assert x[:2].tolist() == [[1.5, 1300], [2000.5, 2]]
    assert (read(features=table, scaling="none").graph.features.toarray() == x).all()


def test_word2vec_with_two_dimensions(read):
    data = read(features="4 2\nd 1 2\nc 3 4\nb 5 6\na 7 8\n", scaling="none")
    assert data.graph.features.toarray().tolist() == [[7, 8], [5, 6], [3, 4], [1, 2]]


def test_a_workbook_with_a_sheet_for_each_role(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "g.xlsx") as book:
        nodes = pd.DataFrame({"id": [*"abcd"], "label": ["x", None, "y", None], "n": [4, 2, 7, 7]})
        nodes.to_excel(book, sheet_name="Nodes", index=False)
        nx.to_pandas_edgelist(nx.cycle_graph("abcd")).to_excel(book, sheet_name="Links")
    for labels in (None, path):
        assert_ring(data := read_dataset(path, labels, None, Options(), path))
        assert [block.name for block in data.graph.blocks] == ["n"]
