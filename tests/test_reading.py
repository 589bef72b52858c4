"""Files as users save them: the same graph as the clean file, or a message with the cause."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

from deeper_insights import InputError
from deeper_insights.graphs import graph
from deeper_insights.reading import limits
from deeper_insights.reading.options import Options
from deeper_insights.reading.sources import read_dataset

CLEAN = {
    "edges": "source,target,weight\na,b,1.5\nb,c,1\nc,d,0.5\nd,a,1\n",
    "labels": "node,label\na,x\nb,\nc,y\n",
    "features": "node,f,g\na,0.5,1\nb,1.5,-1\nc,2,3\nd,0,2.25\n",
}


@pytest.fixture
def read(tmp_path):
    def write_and_read(edges=CLEAN["edges"], labels=CLEAN["labels"], features=None, **options):
        paths, suffix = [], options.pop("suffix", ".csv")
        for role, content in {"edges": edges, "labels": labels, "features": features}.items():
            paths.append(content and tmp_path / f"{role}{suffix}")
            if content:
                paths[-1].write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dataset(*paths, Options(**options))

    return write_and_read


def assert_clean(data):
    assert (list(data.nodes), list(data.classes)) == (list("abcd"), list("xy"))
    assert list(data.labels) == [0, -1, 1, -1]
    wanted = [[0, 1.5, 0, 1], [1.5, 0, 1, 0], [0, 1, 0, 0.5], [1, 0, 0.5, 0]]
    assert data.graph.adjacency.toarray().tolist() == wanted
    assert data.graph.features.toarray().tolist() == [[0.5, 1], [1.5, -1], [2, 3], [0, 2.25]]


def saved_by(method):
    def save(text):
        getattr(pd.read_csv(io.StringIO(text)), method)(file := io.BytesIO(), index=False)
        return file.getvalue()

    return save


def headless(text):
    return text.partition("\n")[2]


FORMS = {
    "clean": lambda t: t,
    "semicolons and decimal commas": lambda t: t.replace(",", ";").replace(".", ","),
    "tabs": lambda t: t.replace(",", "\t"),
    "spaces": lambda t: t.replace(",", "   "),
    "padding": lambda t: t.replace(",", " , "),
    "bom and crlf": lambda t: "\ufeff" + t.replace("\n", "\r\n"),
    "empty rows": lambda t: "\n" + t.replace("\n", "\n\n,\n"),
    "title": lambda t: "My graph\n\n" + t,
    "title with a comma": lambda t: "Exported today, by me\n" + t,
    "comments": lambda t: "# a graph, small\n# of four nodes\n" + t + "# the end\n",
    "upper-case header": lambda t: t.partition("\n")[0].upper() + "\n" + headless(t),
    "no header": headless,
    "reversed rows": lambda t: "\n".join([t.split()[0], *t.split()[:0:-1]]),
    "reversed columns": lambda t: "\n".join(
        ",".join([*row[1:], row[0]]) for row in (line.split(",") for line in t.split())
    ),
    "row numbers": lambda t: pd.read_csv(io.StringIO(t)).to_csv(),
    ".csv.gz": lambda t: gzip.compress(t.encode()),
    ".parquet": saved_by("to_parquet"),
    ".xlsx": saved_by("to_excel"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_graph(read, form):
    files = {role: FORMS[form](text) for role, text in CLEAN.items()}
    assert_clean(read(**files, suffix=form if form[0] == "." else ".csv", scaling="none"))


def test_long_features(read):
    wide = pd.read_csv(io.StringIO(CLEAN["features"]))
    long = wide.melt("node", var_name="feature").query("value != 0")
    for header in (True, False):
        assert_clean(read(features=long.to_csv(index=False, header=header), scaling="none"))


def test_options_name_columns_and_encoding(read):
    edges = "year,von,nach\n1999,a,ü\n2000,ü,c\n".encode("cp1252")
    with pytest.raises(InputError, match="--encoding"):
        read(edges)
    data = read(edges, encoding="cp1252", edge_columns="von,nach")
    assert (list(data.nodes), data.graph.edges) == (["a", "b", "c", "ü"], 2)


def test_duplicates_and_loops_are_counted(read):
    data = read("a,b,1\nb,a,3\na,b,2\nc,c,1\n")
    summary = "\n".join(data.summary)
    assert data.graph.edges == 1
    assert "Merged duplicates: 2 (of unequal weights the largest is kept: 1 " in summary
    assert "Self-loops dropped: 1" in summary
    assert "median, 3" in summary


@pytest.mark.parametrize(
    ("role", "text", "message"),
    [
        ("edges", "source,target,weight\na,b,1\n\nb,c,-2\n", r"line 4: the weight -2 is negative"),
        ("edges", "a,b,1\nb,c,inf\n", r"line 2: the weight .* not a finite number"),
        ("edges", "a,b,heavy\nb,c,1\n", r"line 1: the weight .* 'heavy'"),
        ("edges", "a\tb\t1,500\nb\tc\t2\n", r"line 1: .* decimals or thousands"),
        ("edges", "left,right\na,b\nb,c\n", r"line 1: cannot tell whether .* a header"),
        ("edges", "source,target\n", r"has no edges"),
        ("labels", "node,label\na,x\nc,y\na,y\n", r"line 4: node 'a' has two labels, 'x', 'y'"),
        ("labels", "node,label\n", r"no label"),
        ("labels", "node,label\na,x\nC,y\n", r"line 3: .*'C'. Some are there in another case"),
        ("labels", "node,label\na,x\nz,y\n", r"line 3: .* missing from .*'z'.*--accept-missing"),
        ("features", "node,f,g\na,1,2\nb,,2\nc,1,1\nd,1,1\n", r"line 3: .* 'f' is blank"),
        ("features", "node,f,g\na,1,2\nb,1,2\nc,1,-inf\nd,1,1\n", r"line 4: .* 'g' '-inf'"),
        ("features", "node,f,g\na,1,2\nb,1,2\nc,1,1e99\nd,1,1\n", r"line 4: .* infinite"),
        ("features", "node,f,g\na,1,2\nb,1,2\nc,1,1\nd,1,1\na,2,2\n", r"line 6: .* second row"),
    ],
)
def test_bad_input_names_file_line_and_cause(read, role, text, message):
    with pytest.raises(InputError, match=rf"{role}\.csv.*{message}"):
        read(**{role: text})


def test_missing_nodes_can_be_accepted(read):
    files = {"labels": "node,label\na,x\nz,y\n", "features": "node,f\na,1\nb,2\nc,3\n"}
    with pytest.raises(InputError, match=r"edges\.csv, line 4: .*features\.csv: 'd'"):
        read(**files)
    data = read(**files, accept_missing=True, scaling="none")
    assert list(data.nodes) == list("abcdz")
    assert data.graph.features.toarray().ravel().tolist() == [1, 2, 3, 0, 0]


@pytest.mark.parametrize(
    ("rows", "scaling", "first"),
    [
        (["1", "5", "50", "4"], "standard", [-14 / 410.5**0.5]),
        (["1,-1", "-1,1", "1,-1", "-1,1"], "standard", [1, -1]),
        (["1,1", "0,1", "1,0", "0,0"], "rows", [0.5, 0.5]),
    ],
)
def test_only_counts_are_row_normalised(read, rows, scaling, first):
    data = read(features="".join(f"{n},{row}\n" for n, row in zip("abcd", rows, strict=True)))
    assert f"scaling: {scaling}" in "\n".join(data.summary)
    np.testing.assert_allclose(data.graph.features.toarray()[0], first, rtol=1e-6)


def test_linqs_pair(tmp_path):
    (tmp_path / "g.content").write_text("31\t0\t1\tx\n7\t1\t1\ty\n12\t1\t0\tx\n")
    (tmp_path / "g.cites").write_text("31\t7\n7\t12\n")
    data = read_dataset(tmp_path / "g.cites", None, tmp_path / "g.content", Options())
    assert (list(data.nodes), list(data.labels)) == (["7", "12", "31"], [1, 0, 0])
    assert data.graph.features.toarray().tolist() == [[0.5, 0.5], [1, 0], [0, 1]]


class Trap:
    def __reduce__(self):
        return pytest.fail, ("unpickled",)


def test_npz_is_never_unpickled(tmp_path):
    path, matrix = tmp_path / "g.npz", sp.csr_array(np.eye(3, k=1))
    parts = {
        f"adj_{name}": getattr(matrix, name) for name in ("data", "indices", "indptr", "shape")
    }
    np.savez(path, **parts, labels=[0, -1, 1], node_names=np.array([Trap()] * 3))
    data = read_dataset(path, None, None, Options())
    assert (list(data.nodes), list(data.labels), data.graph.edges) == (list("012"), [0, -1, 1], 2)
    np.savez(path, **parts, labels=np.array([Trap()] * 3))
    with pytest.raises(InputError, match="without pickles"):
        read_dataset(path, None, None, Options())


@pytest.mark.parametrize("what", ["bytes in a file", "rows", "nodes", "classes"])
def test_limits(read, monkeypatch, what):
    monkeypatch.setitem(limits.LIMITS, what, 1)
    with pytest.raises(InputError, match=f"{what} exceed the limit of 1"):
        read()


def test_a_large_dense_matrix_is_converted_in_blocks(monkeypatch):
    monkeypatch.setattr(graph, "DENSE_AT_ONCE", 7)
    dense = np.random.default_rng(0).integers(3, size=(5, 9))
    assert np.array_equal(graph.canonical(dense).toarray(), dense)
