"""The command line and the Python interface."""

import re
import signal
import subprocess
import sys

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
import torch
from torch_geometric.data import Data

from deeper_insights import InputError, NodeClassifier, cli, expand_labels, predict
from deeper_insights.core.project import ROOT
from deeper_insights.core.storage import save_text
from deeper_insights.predicting import files, result
from graphs import communities, first_of_each

TRIANGLES = nx.Graph(["ab", "bc", "ca", "cd", "de", "ef", "fd"])
IDS = ["007", "7", "NA", "ex#1", "45670945678", "Li, Q.", "节点"]
CLASSES = ["=1+1", "<b>&_%$x$"]


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"source": IDS[:-1], "target": IDS[1:]}).to_csv("e.csv", index=False)
    pd.DataFrame({"node": IDS[::6], "label": CLASSES}).to_csv("l.csv", index=False)

    def run(*arguments):
        inputs = ["--edges", "e.csv", "--labels", "l.csv"]
        monkeypatch.setattr(sys, "argv", ["deeper-insights", "predict", *inputs, *arguments])
        cli.main()

    return run


@pytest.mark.parametrize("kind", ["csv", "parquet", "xlsx"])
def test_names_come_back_unchanged(command, tmp_path, capsys, kind):
    command("--out", f"p.{kind}")
    if kind == "parquet":
        table = pd.read_parquet("p.parquet")
    else:
        reader = pd.read_csv if kind == "csv" else pd.read_excel
        table = reader(f"p.{kind}", dtype=str, keep_default_na=False)
    assert sorted(table["node"]) == sorted(IDS)
    assert list(table) == [
        "node",
        "label",
        "confidence",
        "source",
        *(f"p_{c}" for c in sorted(CLASSES)),
    ]
    assert set(table["label"]) == {"'" * (kind == "csv") + CLASSES[0], CLASSES[1]}
    assert "Nodes: 7" in (tmp_path / "p.summary.txt").read_text()
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    if kind == "xlsx":
        sheet = openpyxl.load_workbook("p.xlsx").active
        assert {cell.data_type for cell in sheet["A"] + sheet["B"]} == {"s"}


def test_bad_input_leaves_the_earlier_output(command, tmp_path):
    command("--out", "p.csv")
    (tmp_path / "l.csv").write_text("node,label\n7,x\n7,y\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for out, message in (("p.csv", r"l\.csv, line 3"), ("e.csv", "also an input")):
        with pytest.raises(SystemExit, match=message):
            command("--out", out)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("p.json", "ends in one of"),
        ("e.csv/p.csv", "Cannot write"),
        ("folder.csv", "Cannot write"),
        ("x" * 300 + ".csv", "Cannot write"),
    ],
)
def test_an_unusable_output_is_refused_before_any_work(command, tmp_path, out, cause):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(SystemExit, match=cause):
        command("--out", out, "--features", "absent.csv")


@pytest.mark.parametrize("kind", ["csv", "parquet", "xlsx"])
def test_the_users_columns_are_kept(command, tmp_path, capsys, kind):
    notes = ["=2+2", "007", *"abcde"]
    pd.DataFrame({"id": IDS, "source": notes, "size": 1}).to_csv("n.csv", index=False)
    (tmp_path / "more.csv").write_text("node,label,guess\n7,z,y\nNA,,y\n")
    more = ["--nodes", "n.csv", "--labels", "more.csv", "--method", "lp"]
    command(*more, "--keep-columns", "source", "--out", f"p.{kind}")
    if kind == "parquet":
        table = pd.read_parquet("p.parquet")
    else:
        reader = pd.read_csv if kind == "csv" else pd.read_excel
        table = reader(f"p.{kind}", dtype=str, keep_default_na=False)
    table = table.set_index("node").loc[IDS]
    assert list(table["input_source"]) == ["'" * (kind == "csv") + notes[0], *notes[1:]]
    assert "size" not in table
    assert list(table.index[table["source"] == "given"]) == ["007", "7", "节点"]


@pytest.mark.slow
def test_a_full_disk_gives_one_line_and_keeps_the_earlier_output(command, tmp_path):
    """A limit on the size of files stands in for the disk: the table or the picture passes it."""
    script = """
import resource, sys
from deeper_insights.cli import main
for kind in ("csv", "tsv", "parquet", "xlsx"):
    sys.argv[1:] = f"predict --edges e.csv --labels l.csv --method lp --out p.{kind}".split()
    for size in (100, 2000, 9000):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, -1))
        try:
            main()
        except SystemExit as error:
            print(error, file=sys.stderr)
"""
    command("--out", "p.xlsx", "--method", "lp")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = subprocess.run([sys.executable, "-B", "-c", script], capture_output=True, text=True)
    lines = done.stderr.splitlines()
    assert len(lines) == 12, done.stderr
    assert all(line.startswith("Error: Cannot write p.") for line in lines), done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_scratch_of_a_killed_run_is_removed_by_the_next(tmp_path):
    script = """
import os
from deeper_insights.core.storage import writing
with writing("a.txt") as scratch:
    scratch.write_text("half")
    os._exit(1)
"""
    for _ in range(2):
        subprocess.run([sys.executable, "-c", script], cwd=tmp_path)
        assert len(list(tmp_path.iterdir())) == 1
    save_text(tmp_path / "a.txt", "whole")
    assert list(tmp_path.iterdir()) == [tmp_path / "a.txt"]


def test_no_progress_bar_is_drawn_into_a_pipe(command, capsys, monkeypatch):
    monkeypatch.setattr(result, "QUIET_SECONDS", 0)
    pd.DataFrame({"node": IDS[:4], "label": list("xxyy")}).to_csv("l.csv", index=False)
    command("--out", "p.xlsx", "--method", "lp")
    assert "\r" not in capsys.readouterr().err


def test_help_imports_nothing_heavy():
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-c",
        "from deeper_insights.cli import main; main()",
    ]
    done = subprocess.run([*command, "predict", "--help"], capture_output=True, text=True)
    assert "--edges" in done.stdout
    assert "numpy" not in done.stderr


@pytest.mark.parametrize(
    "roles",
    [
        {"graph": "edges", "labels": "labels", "features": "features"},
        {"graph": "edges", "nodes": "nodes"},
    ],
)
def test_the_example(roles):
    table = predict(
        **{role: ROOT / "data" / "example" / f"{name}.csv" for role, name in roles.items()}
    )
    labels = table.set_index("node")["label"]
    assert list(labels[["quasar", "scone", "tandem"]]) == ["astronomy", "baking", "cycling"]
    assert table.attrs["estimated_accuracy"] == 100


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("method", [None, "union", "lp"])
@pytest.mark.parametrize("labelled", ["af", "cd", "ad"])
def test_each_triangle_takes_its_label(method, labelled, seed):
    table = predict(TRIANGLES, dict(zip(labelled, "xy", strict=True)), method=method, seed=seed)
    assert "".join(table["label"]) == "xxxyyy"
    np.testing.assert_allclose(table[["p_x", "p_y"]].sum(axis=1), 1, atol=1e-5)


def test_components_without_labels_are_marked():
    network, labels = nx.Graph([*TRIANGLES.edges, "gh", "ij"]), {"a": "x", "f": "y"}
    features = {node: [node in "abc", node in "defgh"] for node in "abcdefghij"}
    table = predict(network, labels, features).set_index("node")
    assert list(table["source"][list("abgi")]) == [
        "given",
        "predicted",
        "features_only",
        "unreachable",
    ]
    assert table["label"]["g"] == "y"
    assert table.loc["i", ["label", "confidence", "p_x"]].isna().all()
    assert set(expand_labels(network, labels, features, method="cotraining")["node"]) <= set(
        "abcdef"
    )


def test_every_kind_of_graph_gives_the_same_table():
    graph, truth = communities()
    given, x, ends = first_of_each(truth, 3), graph.features.toarray(), graph.adjacency.nonzero()
    data = Data(torch.tensor(x), torch.tensor(np.array(ends)), y=torch.tensor(truth))
    data.train_mask = torch.tensor(given >= 0)
    network = nx.from_scipy_sparse_array(graph.adjacency)
    nx.set_node_attributes(network, dict(enumerate(x)), "x")
    nx.set_node_attributes(network, {n: k for n, k in enumerate(given) if k >= 0}, "label")
    frames = pd.DataFrame(np.column_stack(ends)), pd.Series(given)[given >= 0], pd.DataFrame(x)

    wanted = predict(graph.adjacency, given, graph.features, folds=0)
    assert np.mean(wanted["label"] == truth) > 0.9
    for arguments in ([data], [network, "label", "x"], frames):
        pd.testing.assert_frame_equal(predict(*arguments, folds=0), wanted, check_dtype=False)


@pytest.mark.parametrize("method", [None, "union"])
def test_expansion_alone(method):
    graph, truth = communities()
    table = expand_labels(graph.adjacency, first_of_each(truth, 3), graph.features, method=method)
    added = table[table["source"] == "added"]
    assert len(table) - len(added) == 9 <= len(added)
    assert np.mean(added["label"] == truth[added["node"]]) > 0.85


def test_a_misleading_graph_is_reported():
    graph, truth = communities(inside=0.1, between=0.1)
    x = np.eye(3)[truth] + np.random.default_rng(0).normal(0, 0.1, (120, 3))
    with pytest.warns(UserWarning, match="worse than the features alone"):
        predict(graph.adjacency, first_of_each(truth, 10), x, method="union")


def test_a_collapse_is_reported():
    with pytest.warns(UserWarning, match="collapse to one class"):
        predict(nx.star_graph(30), {0: "x", 1: "y"}, method="lp")


@pytest.mark.parametrize(
    ("method", "message"), [("unoin", "mean union"), ("gcn_val", "validation")]
)
def test_an_unusable_method_is_refused(method, message):
    with pytest.raises(InputError, match=message):
        predict(TRIANGLES, {"a": "x", "f": "y"}, method=method)


@pytest.mark.slow
@pytest.mark.parametrize("method", [None, "union"])
def test_a_long_ring_is_never_made_dense(method):
    script = f"""
import numpy as np, scipy.sparse as sp, deeper_insights.core.logs
n, labels = 200_000, dict(zip(range(0, 200_000, 50_000), "abcd"))
ring = sp.eye_array(n, k=1) + sp.eye_array(n, k=1 - n)
table = deeper_insights.predict(ring, labels, method={method!r})
right = table["label"] == np.array(list("abcda"))[(np.arange(n) + 25_000) // 50_000]
print(deeper_insights.core.logs.peak_megabytes(), right.mean())
"""
    megabytes, accuracy = map(
        float, subprocess.check_output([sys.executable, "-c", script]).split()
    )
    assert megabytes < 2000
    assert accuracy > (0.9 if method is None else 0.3)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning", "error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(60))
def test_any_tiny_graph_gets_probabilities(seed):
    rng = np.random.default_rng(seed)
    nodes = rng.integers(2, 12)
    weights = (rng.random((nodes, nodes)) < rng.random()) * 10.0 ** rng.uniform(
        -3, 3, (nodes, nodes)
    )
    weights[-1, seed % nodes] = 1
    labels = np.concatenate([[0, 1], rng.integers(-rng.integers(9), 4, nodes - 2)])
    shape = nodes, rng.choice([1, 3, 300])
    x = [None, np.zeros(shape), np.ones(shape), rng.normal(size=shape), rng.random(shape) < 0.05][
        seed % 5
    ]
    table = NodeClassifier(weights, x, method=[None, None, "union"][seed % 3]).fit(labels).report()
    known = table["source"] != "unreachable"
    np.testing.assert_allclose(table.filter(like="p_")[known].sum(axis=1), 1, atol=1e-4)
    assert list(table["label"][labels >= 0]) == list(labels[labels >= 0])


def test_corrections_check_labels_and_precision(command, tmp_path):
    """The page's download is UTF-8 with commas, whatever the options say of the other files."""
    for name in ("e.csv", "l.csv"):
        pd.read_csv(name, dtype=str, keep_default_na=False).to_csv(
            name, sep=";", index=False, encoding="utf-16"
        )
    rows = '"node","label","escaped"\n"\'节点","\'=1+1","yes"\n"NA","\'new","no"\n'
    (tmp_path / "c.csv").write_text(rows, "utf-8-sig")
    (tmp_path / "none.csv").write_text('"node","label","escaped"\n', "utf-8-sig")
    (tmp_path / "k.csv").write_text("node;label\n7;=1+1\nex#1;\n", "utf-16")
    command(
        *("--corrections", "c.csv", "--corrections", "none.csv", "--check-labels", "k.csv"),
        *("--encoding", "utf-16", "--separator", ";", "--precision", "0.9", "--method", "lp"),
        *("--out", "p.parquet"),
    )
    table = pd.read_parquet("p.parquet").set_index("node").query("accepted")
    assert table["label"].to_dict() == {"007": "=1+1", "NA": "'new", "节点": "=1+1"}
    assert "from 1 check labels" in (tmp_path / "p.summary.txt").read_text()
    assert list(pd.read_parquet("p.suspects.parquet")) == [
        "node",
        "given",
        "likelier",
        "probability",
    ]


def test_an_interruption_ends_without_a_traceback(command, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(files.Predictor, "fit", lambda *_: signal.default_int_handler(2, None))
    with pytest.raises(SystemExit, match="130"):
        command("--out", "p.csv")
    assert capsys.readouterr().err == "Interrupted.\n"
    assert not list(tmp_path.glob("p.*"))


@pytest.mark.parametrize("option", ["--nodes", "--features", "--method", "--out", "--separator"])
def test_a_second_value_is_refused_and_not_dropped(command, capsys, option):
    with pytest.raises(SystemExit):
        command(option, "a", option, "b", "--out", "p.csv")
    assert f"{option} is given twice" in capsys.readouterr().err


def test_every_option_given_twice_counts_or_is_refused(monkeypatch, capsys):
    seen = {}
    monkeypatch.setattr(files, "predict_files", lambda **arguments: seen.update(arguments))
    monkeypatch.setattr(sys, "argv", ["", "predict", "--help"])
    with pytest.raises(SystemExit):
        cli.main()
    options = set(re.findall(r"^  (--[\w-]+) [A-Z\[]", capsys.readouterr().out, re.MULTILINE))
    assert {"--edges", "--seed", "--keep-columns"} < options
    for option in options:
        monkeypatch.setattr(sys, "argv", ["", "predict", option, "1", option, "2", "--out", "2"])
        try:
            cli.main()
        except SystemExit:
            assert "given twice" in capsys.readouterr().err
        else:
            assert seen[option[2:].replace("-", "_")] == ["1", "2"]


@pytest.mark.parametrize(
    ("edges", "cause"), [(["ab"], "every node has a label"), (["ab", "cd"], "no node without")]
)
def test_a_run_that_would_predict_nothing_is_refused(edges, cause):
    with pytest.raises(InputError, match=f"nothing to predict: {cause}"):
        predict(nx.Graph(edges), {"a": "x", "b": "y"})


def test_corrections_may_add_a_class_that_sorts_last():
    graph, truth = communities(size=60)
    labels = {node: "ab"[truth[node]] for node in np.r_[0:17, 60:83]}
    table = predict(graph.adjacency, labels, corrections=dict.fromkeys(range(120, 135), "zoology"))
    assert (table["label"][135:] == "zoology").mean() > 0.8


def test_many_classes_are_a_table_in_the_summary_and_not_on_the_console(command, tmp_path, capsys):
    graph, truth = communities(size=12, classes=20, inside=0.6, between=0.002)
    pd.DataFrame(np.transpose(graph.adjacency.nonzero())).to_csv("e.csv", index=False, header=False)
    pd.DataFrame({"node": range(240), "label": [f"c{k}" for k in truth]})[::4].to_csv(
        "l.csv", index=False
    )
    command("--out", "p.csv", "--precision", "0.9")
    assert len(capsys.readouterr().out.splitlines()) <= 10
    assert re.search(r"^ *c19 +3 +\d+", (tmp_path / "p.summary.txt").read_text(), re.MULTILINE)
