"""Graph files, matrices, weights and limits."""

import gzip

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse as sp

from deeper_insights import InputError, predict
from deeper_insights.graphs import solvers
from deeper_insights.reading import limits
from deeper_insights.reading.options import Options
from deeper_insights.reading.sources import read_dataset
from deeper_insights.reading.tables import sheet
from graphs import communities, first_of_each

PATH = [[0, 2, 0, 0], [2, 0, 1, 0], [0, 1, 0, 0.5], [0, 0, 0.5, 0]]
ENDS = {"a": "x", "d": "y"}
WRITERS = {"graphml": nx.write_graphml, "gexf": nx.write_gexf, "gml": nx.write_gml}


def read(graph, labels=ENDS, features=None, **options):
    return read_dataset(graph, labels, features, Options(**options))


def saved(folder, name, text):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name


def network():
    return nx.relabel_nodes(nx.from_numpy_array(np.array(PATH)), dict(enumerate("abcd")))


def assert_path(data):
    assert (list(data.nodes), list(data.labels)) == (list("abcd"), [0, -1, -1, 1])
    assert data.graph.adjacency.toarray().tolist() == PATH


@pytest.mark.parametrize("suffix", ["", ".gz"])
@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.slow
def test_attributes_give_labels_and_features(tmp_path, kind, suffix):
    graph, path = network(), tmp_path / f"g.{kind}{suffix}"
    nx.set_node_attributes(graph, ENDS, "class")
    nx.set_node_attributes(graph, dict(zip("abcd", "ppqq", strict=True)), "kind")
    WRITERS[kind](graph, path)
    for labels in (None, path, ENDS):
        assert_path(data := read(path, labels))
        assert data.graph.features.toarray().tolist() == [[1, 0], [1, 0], [0, 1], [0, 1]]
    assert list(read(path, None, label_columns="kind").classes) == ["p", "q"]
    assert list(read(path, {"b": "x", "c": "y"}).labels) == [-1, 0, 1, -1]
    assert_path(data := read(path, None, np.eye(4)))
    assert data.graph.features.shape[1] == 4


FILES = {
    "g.net": '% made up\n*Vertices 4\n1 "a" 0.1 0.2 0.5\n2 "b"\n3 c\n4 "d"\n*Arcs\n1 2 2\n'
    "*Edgeslist\n2 3\n*Edges\n3 4 0.5\n",
    "g.paj": "*vertices 4\n1 a\n2 b\n3 c\n4 d\n*matrix\n0 2 0 0\n0 0 1 0\n0 0 0 0.5\n0 0 0 0\n",
    "g.gml": 'Creator "me"\ngraph\n[\n'
    + "".join(f'node [ id {i} label "{n}" ]\n' for i, n in enumerate("abcd"))
    + "".join(f"edge [ source {i} target {i + 1} value {PATH[i][i + 1]} ]\n" for i in (0, 1, 1, 2))
    + "]",
    "igraph.xml": '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    '<key id="n" for="node" attr.name="name" attr.type="string"/>'
    '<key id="w" for="edge" attr.name="Weight" attr.type="double"><default>2</default></key><graph>'
    + "".join(f'<node id="n{i}"><data key="n">{n}</data></node>' for i, n in enumerate("abcd"))
    + '<edge source="n0" target="n1"/><edge source="n1" target="n2"><data key="w">1</data></edge>'
    '<edge source="n2" target="n3"><data key="w">0.5</data></edge></graph></graphml>',
    "networkx.txt": "a b {'weight': np.float64(2.0), 'c': 'x, y'}\nb c {}\nc d {'weight': 0.5}\n",
    "r.tsv": '"V1"\t"V2"\t"weight"\n"7"\t"a"\t"b"\t2\n"2"\t"b"\t"c"\t1\n"9"\t"c"\t"d"\t0.5\n',
    "neo4j.csv": ":TYPE,weight:float,:END_ID(P),:START_ID(P)\nK,2,b,a\nK,1,c,b\nK,0.5,d,c\n",
    "string.tsv": "#node1\tnode2\tfusion\tcombined_score\na\tb\t0\t2\nb\tc\t0\t1\nc\td\t0\t0.5\n",
    "twice.csv": ",Unnamed: 0,0,1,2\n0,0,a,b,2\n1,1,b,c,1\n2,2,c,d,0.5\n",
    "unnamed.csv": "0,1,2\na,b,2\nb,c,1\nc,d,0.5\n",
    "comments.csv": 'a,b,2\n# "one, two, three, four\nb,c,1\nc,d,0.5\n% so\n#end\n#made by, me\n',
}


@pytest.mark.parametrize("name", FILES)
def test_files_as_other_programs_write_them(tmp_path, name):
    assert_path(data := read(saved(tmp_path, name, FILES[name])))
    assert not data.graph.has_features


def test_sif_has_several_targets_and_lone_nodes(tmp_path):
    data = read(saved(tmp_path, "g.sif", "a\tbinds to\tb c\td\nalone\n"))
    assert (list(data.nodes), data.graph.edges) == (["a", "alone", "b c", "d"], 2)


def test_pajek_may_omit_or_repeat_names(tmp_path):
    for vertices in ("", '1 "same"\n2 "same"\n'):
        path = saved(tmp_path, "g.net", f"*Vertices 3\n{vertices}*Edges\n1 2\n2 3\n")
        data = read(path, {1: "x", 3: "y"})
        assert (list(data.nodes), data.graph.edges) == (["1", "2", "3"], 2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("kind", ["graphml", "gexf"])
@pytest.mark.parametrize("entity", ['"a"', 'SYSTEM "name.txt"'])
def test_xml_entities_are_refused(tmp_path, kind, entity, encoding):
    text = f'<!DOCTYPE g [<!ENTITY e {entity}>]><{kind}><graph><node id="&e;"/></graph></{kind}>'
    with pytest.raises(InputError, match="entity 'e'"):
        read(saved(tmp_path, f"g.{kind}", text.encode(encoding)))


@pytest.mark.parametrize(
    "suffix",
    [
        "graphml",
        "gexf",
        "gml",
        "net",
        "paj",
        "mtx",
        "npz",
        "npy",
        "parquet",
        "xlsx",
        "csv.gz",
        "csv.xz",
        "json",
    ],
)
@pytest.mark.parametrize("content", [b"", b"<a>\n*Vertices\n[\x00\xff"])
def test_a_damaged_file_gets_one_line(tmp_path, suffix, content):
    with pytest.raises(InputError, match=rf"^.*g\.{suffix}.*\Z"):
        read(saved(tmp_path, f"g.{suffix}", content))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 pp 2\n2 pp 3\n3 pp 1\n", "--edge-columns"),
        ("0,1,2\n1,1,3\n2,2,3\n3,3,4\n4,4,1\n", "--edge-columns 2,3"),
    ],
)
def test_ambiguous_edges_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(saved(tmp_path, "e.txt", text), {1: "x", 2: "y"})


@pytest.mark.parametrize(
    ("ids", "wanted"),
    [
        ("1e+05 100000 12.0 12", "12 100000"),
        ("007 7 7.0 1.000000000000000000e+01", "7 10 007"),
        ("1e+05 100000 12.0 a", "100000 12.0 1e+05 a"),
        ("1.1 1.10 1 1.0", "1 1.0 1.1 1.10"),
        ("9007199254740993 9007199254740992.0 1 2", "1 2 9007199254740992 9007199254740993"),
    ],
)
def test_only_whole_numbers_are_matched(tmp_path, ids, wanted):
    path = saved(tmp_path, "e.csv", "source,target\n{},{}\n{},{}\n".format(*ids.split()))
    data = read_dataset(path, None, None, Options(), unlabelled_ok=True)
    assert list(data.nodes) == wanted.split()


def test_parquet_folders_and_indexes(tmp_path):
    edges = nx.to_pandas_edgelist(network()).assign(part=[0, 1, 1])
    edges.to_parquet(tmp_path / "edges", partition_cols=["part"])
    (tmp_path / "edges" / "_SUCCESS").touch()
    assert_path(read(tmp_path / "edges"))
    edges.set_index(["source", "target"]).to_parquet(tmp_path / "e.parquet")
    assert_path(read(tmp_path / "e.parquet"))
    pd.DataFrame({"label": list("xyy")}, index=range(5, 8)).to_parquet(tmp_path / "l.parquet")
    data = read(pd.DataFrame([[5, 6], [6, 7]]), tmp_path / "l.parquet")
    assert (list(data.nodes), list(data.labels)) == ([5, 6, 7], [0, 1, 1])


def test_files_of_numpy_and_scipy(tmp_path):
    sp.save_npz(tmp_path / "g.npz", sp.coo_array(np.array(PATH)))
    np.save(tmp_path / "y.npy", [[0], [-1], [-1], [1]])
    scipy.io.mmwrite(tmp_path / "x.mtx", sp.eye_array(4))
    data = read(*(tmp_path / name for name in ("g.npz", "y.npy", "x.mtx")))
    assert (data.graph.adjacency.toarray().tolist(), list(data.labels)) == (PATH, [0, -1, -1, 1])
    assert np.array_equal(data.graph.features.toarray(), np.eye(4))


def test_rows_without_ids_must_cover_the_nodes(tmp_path):
    edges = saved(tmp_path, "e.csv", "0,1\n1,2\n2,3\n")
    for text in ("x\n\n\ny\n", 'label\nx\n""\n""\ny\n\n', "0\n-1\nnan\n1\n"):
        assert list(read(edges, saved(tmp_path, "l.csv", text)).labels) == [0, -1, -1, 1]
    data = read(edges, tmp_path / "l.csv", saved(tmp_path, "f.csv", "1,0\n1,0\n0,1\n0,1\n"))
    assert data.graph.features.toarray().tolist() == [[1, 0], [1, 0], [0, 1], [0, 1]]
    with pytest.raises(InputError, match="add a column of ids"):
        read(edges, saved(tmp_path, "l.csv", "x\ny\n"))


@pytest.mark.parametrize(
    "form",
    [
        sp.dok_array,
        sp.lil_matrix,
        sp.dia_array,
        lambda x: x.astype(np.float16),
        lambda x: np.ma.masked_equal(np.where(x == 0, 7, x), 7),
        lambda x: sp.coo_array((np.tile(x[x > 0] / 2, 2), np.tile(x.nonzero(), 2))),
    ],
)
def test_every_kind_of_matrix(form):
    matrix, labels = form(np.array(PATH)), np.ma.masked_equal([0, 5, 5, 1], 5)
    data = read(matrix, labels)
    assert (data.graph.adjacency.toarray().tolist(), list(data.labels)) == (PATH, [0, -1, -1, 1])
    if np.ma.is_masked(matrix):
        with pytest.raises(InputError, match="a feature is blank"):
            read(matrix, labels, matrix)
    else:
        assert (
            read(matrix, labels, matrix, scaling="none").graph.features.toarray().tolist() == PATH
        )


def test_duplicates_in_coo_add_up():
    matrix = sp.coo_array(([1, 1, 1, 1], ([0, 0, 1, 2], [1, 1, 2, 3])), shape=(4, 4))
    assert read(matrix, [0, -1, -1, 1]).graph.adjacency[0, 1] == 2
    assert matrix.nnz == 4


@pytest.mark.parametrize(("rule", "weight"), [("max", 6), ("min", 1), ("sum", 9), ("mean", 3)])
def test_the_rule_for_duplicates(rule, weight):
    rows = [("a", "b", 1), ("b", "a", 6), ("a", "b", 2), ("b", "c", 1), ("c", "d", 1)]
    assert read(pd.DataFrame(rows), duplicates=rule).graph.adjacency[0, 1] == weight


@pytest.mark.parametrize("weight", [5e-324, 2e10, 1.7e308])
def test_a_weight_in_one_component_changes_no_other(weight):
    rows = [("a", "b", 1), ("b", "c", 2), ("c", "d", 1)]
    alone, beside = (
        predict(pd.DataFrame([*rows, *[(end, "z", w) for end in "uvwx"]]), ENDS, method="lp")
        for w in (1, weight)
    )
    assert "".join(beside["label"][:4]) == "xxyy"
    pd.testing.assert_frame_equal(alone, beside)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("factored", [False, True])
@pytest.mark.parametrize("weight", [5e-324, 1e-16, 1e16, 1.7e308])
@pytest.mark.slow
def test_one_extreme_weight_leaves_the_other_predictions(monkeypatch, factored, weight):
    monkeypatch.setattr(solvers, "_is_thin", lambda _: factored)
    graph, truth = communities()
    edges = sp.triu(graph.adjacency, format="coo")
    before = predict(edges, first_of_each(truth, 3), method="lp", folds=0)
    edges.data[60] = weight
    after = predict(edges, first_of_each(truth, 3), method="lp", folds=0)
    assert np.mean(before["label"] == after["label"]) > 0.9


def test_extreme_weights_keep_their_order():
    weights = [1e-300, 1e-20, 1e-3, 1, 1e3, 1e20, 1e250]
    edges = pd.DataFrame({"source": 0, "target": range(1, 8), "weight": weights})
    kept = read(edges, {1: "x", 2: "y"}).graph.adjacency[[0]].data
    assert list(kept[2:5]) == weights[2:5]
    assert (np.diff(kept) > 0).all()


@pytest.mark.parametrize("name", ["e.csv", "e.csv.gz"])
def test_a_limit_is_applied_before_the_rest_is_read(tmp_path, monkeypatch, name):
    monkeypatch.setitem(limits.LIMITS, "rows", 100)
    monkeypatch.setattr(sheet, "ROWS_AT_ONCE", 50)
    rows = "".join(f"{i},{i + 1}\n" for i in range(2000))
    text = (rows + 'a row, that "cannot", be, read\n').encode()
    with pytest.raises(InputError, match="rows exceed the limit of 100"):
        read(saved(tmp_path, name, gzip.compress(text) if name.endswith("gz") else text))


@pytest.mark.parametrize("odd", ["", "# a remark", '"3",b', "3", " 3 , b "])
def test_lines_keep_their_numbers_where_plain_rows_end(tmp_path, monkeypatch, odd):
    monkeypatch.setattr("deeper_insights.reading.formats.text.BLOCK_CHARACTERS", 20)
    rows = [f"{i},{'ab'[i % 2]}" for i in range(20)]
    edges = saved(tmp_path, "e.csv", "\n".join(f"{i},{i + 1}" for i in range(30)))
    labels = saved(tmp_path, "l.csv", "\n".join(["node,label", *rows[:12], odd, *rows[12:], "0,b"]))
    with pytest.raises(InputError, match=r"line 23: node '0' has two labels.*line 2 of"):
        read(edges, labels)


def test_batches_give_the_same_graph(tmp_path, monkeypatch):
    monkeypatch.setattr(sheet, "ROWS_AT_ONCE", 2)
    path = saved(tmp_path, "e.csv", "source,target,weight\n1,2,1\n2,3,1\n\n\n3,4,1\n4,a,-1\n")
    with pytest.raises(InputError, match="line 7: the weight -1"):
        read(path, {1: "x", 4: "y"})
    path.write_text(path.read_text().replace("-1", "1"))
    assert list(read(path, {1: "x", 4: "y"}).nodes) == list("1234a")
