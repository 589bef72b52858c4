"""Several tables of edges, two kinds of nodes, rows without an edge, and no edges at all."""

import itertools
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from deeper_insights import InputError
from deeper_insights.reading.edges.links import SharedValues
from deeper_insights.reading.options import Options
from deeper_insights.reading.sources import read_dataset
from reading_helpers import ENDS, INPUTS, RING, advised, given, links, read_case, reader_in

SIDES = {"a-b", "b-c", "c-d", "a-d"}
NUMBERED = "node,label\n1,x\n2,y\n"
FILMS = pd.DataFrame(
    {
        "id": [*"abcde"],
        "label": ["x", None, "y", None, None],
        "director": ["Ann Lee", "ann lee", "Bo Lee", "NA", "NA"],
        "cast": ["p;q", "q", "r; p", None, "r"],
    }
)


@pytest.fixture
def read(tmp_path):
    return reader_in(tmp_path)


def relations(data):
    found = zip(data.settled.relation_names, data.graph.relations, strict=True)
    return {name: matrix.nnz // 2 for name, matrix in found}


def test_parts_of_one_list_give_the_same_graph_as_the_whole(read):
    parts = ["source,target,weight\na,b,2\nb,c,4\n", "c,d,6\nd,a,8\n"]
    data, whole = read(parts), read("".join(parts))
    assert (data.graph.adjacency != whole.graph.adjacency).nnz == 0 and not data.graph.relations


def test_files_of_different_kinds_are_types_of_edge(read, tmp_path):
    paths = [tmp_path / "calls.csv", tmp_path / "pays.csv"]
    paths[0].write_text("source,target\na,b\nb,c\n")
    paths[1].write_text("source,target,weight\nc,d,5000\n")
    data = read(paths)
    assert relations(data) == {"calls": 2, "pays": 1} and set(data.graph.adjacency.data) == {1}
    assert not read(paths, edge_types="none").graph.relations


@pytest.mark.parametrize("header", ["userId,movieId", "author,paper", "customer_id,product_id"])
def test_columns_named_for_two_things_are_two_kinds(read, header):
    kind = header.split(",")[1]
    data = read(f"{header}\n1,2\n2,1\n2,2\n3,\n", NUMBERED)
    assert links(data) == {f"1-{kind}:2", f"2-{kind}:1", f"2-{kind}:2"} and "3" in data.nodes


@pytest.mark.parametrize(
    "header",
    [
        "ego,alter",
        "user_a,user_b",
        "u,v",
        "follower,followee",
        "employee_id,manager_id",
        "fromNode,toNode",
        "user,mentioned_user",
    ],
)
def test_columns_named_for_two_roles_are_one_kind(read, header):
    data = read(f"{header}\n1,2\n2,3\n3,1\n", NUMBERED)
    assert (len(data.nodes), data.warnings) == (3, [])


def test_unfamiliar_columns_that_share_numbers_are_decided_or_refused(read):
    edges = "plant,bee\n1,2\n2,3\n3,1\n"
    with pytest.raises(InputError, match="--no-bipartite") as refusal:
        read(edges, NUMBERED)
    assert len(read(edges, NUMBERED, **advised(refusal.value)).nodes) == 6
    assert len(read(edges, NUMBERED, bipartite=False).nodes) == 3
    no_loops = "".join(f"{a},{b}\n" for a, b in itertools.permutations(range(8), 2))
    assert len(read(f"package,needs\n{no_loops}", NUMBERED).nodes) == 8


def test_two_kinds_across_files_and_in_our_output(read):
    edges = ["user_id,item_id\n1,1\n2,2\n", "user_a,user_b\n1,2\n"]
    data = read(edges, "item_id,label\n1,x\n2,y\n")
    assert links(data) == {"1-user_id:1", "2-user_id:2", "user_id:1-user_id:2"}
    output = "node,label,source\n1,x,given\n2,y,given\nuser_id:1,x,predicted\n"
    assert links(read(edges, output)) == links(data)


@pytest.mark.parametrize("row", ["e,", "e,NA", "NULL,e", "e,#N/A", "e,?", "e,-1"])
@pytest.mark.parametrize("weights", [False, True])
def test_a_row_with_one_end_is_a_node(read, row, weights):
    edges = RING.replace("\n", ",2\n").replace("target,2", "target,weight") if weights else RING
    data = read(f"{edges}{row}\n")
    assert (links(data), list(data.nodes)) == (SIDES, [*"abcde"])


def test_namibia_is_a_node(read):
    data = read("source,target\nZA,NA\nBW,NA\nBW,ZA\nMG,\n", {"ZA": "x", "NA": "y"})
    assert links(data) == {"BW-NA", "BW-ZA", "NA-ZA"}


@pytest.mark.parametrize("header", ["", "t,i,j\n"])
@pytest.mark.parametrize("time", ["{}", "17000000{:02}", "2024-01-01T10:{:02}", "0.{:02}"])
def test_the_time_in_a_log_is_no_node(read, header, time):
    pairs = list(itertools.permutations(range(1, 8), 2))
    rows = [f"{time.format(t // 2)},{a},{b}\n" for t, (a, b) in enumerate(pairs)]
    data = read(header + "".join(rows), NUMBERED)
    assert (len(data.nodes), data.graph.edges) == (7, 21)
    with pytest.raises(InputError, match="--edge-columns 2,3"):
        read(header + "".join(rows[::-1]), NUMBERED)


def test_a_log_with_further_columns_is_refused():
    with pytest.raises(InputError, match="--edge-columns"):
        read_case(INPUTS / "defaults" / "contact_log_five")


@pytest.mark.parametrize(
    ("rest", "is_edge"),
    [
        ("1,2 2,3 3,4 4,5 5,6 6,7", True),
        ("0,5 2,7 5,7", True),
        ("5,6 6,7", False),
        ("6,7 7,5 1,5", None),
        ("1,5 1,7 5,7", None),
        ("6,7 0,5 7,1 5,6", None),
    ],
)
def test_the_header_of_pandas_never_becomes_an_edge_unasked(read, rest, is_edge):
    edges, labels = "0,1\n" + rest.replace(" ", "\n"), "node,label\n5,x\n7,y\n"
    options = {}
    if is_edge is None:
        with pytest.raises(InputError, match="header or an edge") as refusal:
            read(edges, labels)
        options = advised(refusal.value)
    assert ("0-1" in links(read(edges, labels, **options))) == bool(is_edge)
    assert "0-1" not in links(read(edges, "0,1\n5,x\n7,y\n"))


def test_the_unicode_forms_of_an_id_are_one_node(read):
    data = read("source,target\ncafé,a\ncafe\u0301,b\nb,Zoe\u0308\n", {"cafe\u0301": 1, "Zoë": 2})
    assert (list(data.nodes), data.warnings) == (["Zoë", "a", "b", "café"], [])


@pytest.mark.parametrize(
    "matrix",
    [
        ",p,q,r\na,1,0,0\nb,1,1,0\nc,0,0,1\nd,0,0,0\n",
        "who;p;q;r\na;1;;\nb;1;1;\nc;;;1\nd;;;\n",
        pd.DataFrame([[1, 0, 0], [1, 1, 0], [0, 0, 1], [0, 0, 0]], [*"abcd"], [*"pqr"]),
    ],
)
def test_a_rectangular_matrix_has_two_kinds_of_nodes(read, matrix):
    data = read(matrix)
    assert links(data) == {"a-p", "b-p", "b-q", "c-r"} and len(data.nodes) == 7


def test_rectangular_matrices_with_numbers_for_names(read):
    matrix = np.eye(5, 4)
    for edges in (matrix, pd.DataFrame(matrix).to_csv()):
        data = read(edges, [0, 1, None, None, None])
        assert links(data) == {f"{i}-column:{i}" for i in range(4)} and len(data.nodes) == 9
    with pytest.raises(InputError, match="same names"):  # as R renames the columns
        read(",Xa,Xb,Xc\na,0,1,0\nb,1,0,1\nc,0,1,0\n")


def test_a_workbook_that_begins_with_a_read_me(read, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "g.xlsx") as book:
        pd.DataFrame({"Made by": ["me", "today"]}).to_excel(book, sheet_name="Read me")
        pd.DataFrame({"Ties in 2024": []}).to_excel(book, sheet_name="Cover", index=False)
        nx.to_pandas_edgelist(nx.cycle_graph("abcd")).to_excel(book, sheet_name="Data")
    assert links(read(path)) == SIDES


@pytest.mark.parametrize(
    ("lists", "wanted"),
    [
        ([[3, 1], [1], [], [7, 3]], [[1, 1, 0], [1, 0, 0], [0, 0, 0], [0, 1, 1]]),
        ([["p"], ["q"], ["p"], ["q"]], [[1, 0], [0, 1], [1, 0], [0, 1]]),
        ([[0.5, 1], [1, 2], [0, 0], [3, 1]], [[0.5, 1], [1, 2], [0, 0], [3, 1]]),
    ],
)
def test_features_as_json(read, tmp_path, lists, wanted):
    (path := tmp_path / "f.json").write_text(json.dumps(dict(zip("abcd", lists, strict=True))))
    assert read(features=path, scaling="none").graph.features.toarray().tolist() == wanted


def test_a_quoted_number_with_thousands(read):
    table = 'id,n\na,"18,400"\nb,950\nc,"1,200,000"\nd,7\n'
    for role in ("features", "nodes"):
        x = read(**{role: table}, scaling="none").graph.features.toarray()
        assert x.ravel().tolist() == [18400, 950, 1200000, 7]
    weights = read('source,target,weight\na,b,"2,000"\nb,c,500\n').graph.adjacency
    assert weights[0, 1] == 4 * weights[1, 2]


@pytest.mark.slow
def test_a_caption_beside_the_labels(read):
    rows = "Id,Label,side\na,Ann,x\nb,Bo,\nc,Cy,y\nd,Di,\n"
    assert given(read(labels=rows)) == given(read(labels=None, nodes=rows)) == given(read())


@pytest.mark.parametrize(
    ("nodes", "ids"),
    [
        ("size,id,label\n3,a,x\n1,b,\n4,c,y\n", "abc"),
        ("code,label,size\na,x,3\nb,,1\nc,y,4\n", "abc"),
        ("size,label\n3,x\n1,\n4,y\n", "012"),
        ("name,size,label\nAnn,3,x\nAnn,1,\nBo,4,y\n", "012"),
        (pd.DataFrame({"size": [3, 1, 4], "label": ["x", None, "y"]}, [*"abc"]), "abc"),
    ],
)
def test_a_table_alone(read, nodes, ids):
    data = read(None, None, nodes=nodes, scaling="none")
    assert (given(data), data.graph.edges) == ({ids[0]: "x", ids[2]: "y"}, 0)
    assert [3, 1, 4] in data.graph.features.toarray().T.tolist()


def test_the_labels_may_name_the_ids_of_a_table_alone(read):
    data = read(None, "film,label\nThe A,x\nThe B,y\n", nodes="film,n\nThe A,1\nThe C,2\nThe B,5\n")
    assert given(data) == {"The A": "x", "The B": "y"}
    with pytest.raises(InputError, match="'a' has a second row"):
        read(None, None, nodes="id,label,n\na,x,1\na,x,2\nb,y,3\n")


def test_ratings_with_a_time(read):
    data = read("userId,movieId,rating,timestamp\n1,2,5,99\n2,2,1,98\n", NUMBERED)
    assert links(data) == {"1-movieId:2", "2-movieId:2"}


def test_arrays_alone(read):
    assert given(read(None, [0, -1, 1], np.eye(3))) == {0: 0, 2: 1}
    with pytest.raises(InputError, match=r"--edges.*--nodes"):
        read(None, ENDS)


def test_rows_that_share_a_value_are_linked(read):
    data = read(None, None, nodes=FILMS, link_by="director,cast")
    assert links(data) == {"a-b", "a-c", "c-e"}
    assert relations(data) == {"cast": 3, "director": 1}
    lists = FILMS.assign(cast=FILMS["cast"].str.split(";"))
    data = read(RING, None, nodes=lists, link_by=["cast"])
    assert links(data) == SIDES | {"a-c", "c-e"} and relations(data) == {"": 4, "cast": 3}
    with pytest.raises(InputError, match="would give them away"):
        read(None, None, nodes=FILMS, link_by="label")


@pytest.mark.parametrize("size", [2, 5, 6, 32, 100, 3000])
def test_a_shared_value_costs_edges_in_proportion(size):
    nodes = pd.Index([f"n{i}" for i in range(size)])
    shared = SharedValues.of("c", pd.Series(["v"] * size), nodes, None)
    network = nx.Graph(shared.edges().ends.T.tolist())
    assert len(network) == size and nx.is_connected(network) and nx.is_regular(network)
    assert network.size() == {100: 500, 3000: 3000}.get(size, size * (size - 1) // 2)
    new = shared.links_from(pd.Series(["other", "V", None]))
    assert np.diff(new.indptr).tolist() == [0, {32: 30, 100: 10, 3000: 2}.get(size, size), 0]


def test_numbers_in_the_first_column_are_no_captions():
    values = [100.5 + 7 * node for node in range(60)]
    nodes = pd.DataFrame({"label": values, "size": [1, 2, 3] * 20, "id": range(60)})
    edges = pd.DataFrame({"source": range(59), "target": range(1, 60)})
    assert read_dataset(edges, None, None, Options(), nodes).target.values.tolist() == values
