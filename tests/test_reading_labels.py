"""Labels of every source go through one step: marks, spellings, splits, and our own output."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from deeper_insights import InputError
from deeper_insights.core.formulas import escaped
from deeper_insights.reading.options import Options
from deeper_insights.reading.sources import GraphReader, read_output
from reading_helpers import INPUTS, advised, given, read_case, reader_in, spread

IDS = list("abcdefgh")
PATH = pd.DataFrame({"source": IDS[:-1], "target": IDS[1:]})
DEFAULTS = (
    *("caption_named_label", "contact_log_three", "isolates_blank", "isolates_na"),
    *("json_feature_lists", "label_spellings", "minus_one_class", "minus_one_unlabelled"),
    *("missing_words", "two_edge_files", "two_mode_matrix"),
)
OUTPUT = """node,label,confidence,source,p_x,p_y
a,x,1.0,given,1.0,0.0
b,x,0.9,predicted,0.9,0.1
c,y,0.5,predicted,0.5,0.5
d,y,0.7,predicted,0.3,0.7
e,y,1.0,given,0.0,1.0
f,,,unreachable,,
"""
NUMBERS = "node,value,low,high,source\na,3,3,3,given\nb,4.5,2,6,predicted\nc,-1,-1,-1,given\n"
TAGS = "node,label,source,p_x,p_y\na,x;y,given,1,1\nb,x,predicted,0.7,0.1\nc,y,given,0,1\n"
SEARCH = "node,rank,score,source\nb,1,0.9,predicted\na,,1,given\nc,,0,given\n"


@pytest.fixture
def read(tmp_path):
    return lambda labels=None, **more: reader_in(tmp_path)(PATH, labels, **more)


def table(cells):
    """A row for each cell. `_` is a blank."""
    rows = zip(IDS, cells.split(), strict=False)
    return "node,label\n" + "".join(f"{node},{cell.strip('_')}\n" for node, cell in rows)


@pytest.mark.parametrize("name", DEFAULTS)
def test_an_ordinary_input_needs_no_option(name):
    case, data = read_case(INPUTS / "defaults" / name)
    assert (len(data.nodes), data.warnings) == (case["nodes"], [])
    assert spread(data, case["expect"]) == case["expect"]


@pytest.mark.parametrize("role", ["labels", pytest.param("nodes", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        *(
            (f"x y {f'{mark} ' * 6}", "x y")
            for mark in ["NA", "n/a", "?", "-", "-1", "None", "unknown", "-999"]
        ),
        ("x y x y x y x NA", "x y"),
        ("x y NA ? NA ? NULL NA", "x y"),
        ("CA NY NA NA NA NA NA _", "CA NY"),
        ("0 1 -1 -1 0 1 -1.0 1", "0 1"),
        ("x y ? _ _ _ _ _", "x y"),
        ("EU NA AS NA _ _ _ _", "AS EU NA"),
        ("EU NA AS ? ? ? ? ?", "AS EU NA"),
        ("-1 1 -1 -1 -1 -1 -1 _", "-1 1"),
        ("-1 1 -1 -1 -1 -1 -1 1", "-1 1"),
        ("-1 0 1 _ _ _ _ _", "-1 0 1"),
        ("+ - _ _ _ _ _ _", "+ -"),
        ("none mild _ _ _ _ _ _", "mild none"),
    ],
)
def test_a_mark_is_a_class_only_among_its_like(read, role, cells, classes):
    assert sorted(read(**{role: table(cells)}).target.task.names) == classes.split()


@pytest.mark.parametrize("cells", ["Asia NA Europe", "0 -1 1 2"])
def test_a_mark_that_could_be_either_is_refused(read, cells):
    with pytest.raises(InputError, match="may be a class") as refusal:
        read(table(cells))
    assert "b" not in given(read(table(cells), **advised(refusal.value)))
    assert given(read(table(cells), unlabelled=""))["b"] == cells.split()[1]


def test_marks_in_corrections_and_check_labels(read):
    data = read(table("x y"), fixes=table("? _ x"), check=table("_ _ _ NA y"))
    assert (given(data), given(data, data.check)) == ({"a": "x", "b": "y", "c": "x"}, {"e": "y"})
    data = read(table("EU NA"), check=table("_ _ NA"))
    assert given(data, data.check) == {"c": "NA"}


@pytest.mark.parametrize("twin", ["CAFÉ", "cafe\u0301", "café.", "Café"])
def test_a_class_has_its_commonest_spelling_in_every_source(read, twin):
    labels, others = table(f"café café {twin} tea"), f"node,label\ne,{twin}\nf,TEA\n"
    assert list(given(read(labels, fixes=others)).values()) == [*["café"] * 3, "tea", "café", "tea"]
    data = read(labels, check=others)
    assert (list(data.check.values), data.warnings) == ([0, 1], [])


def test_classes_that_differ_in_nothing_but_case_stay_apart(read):
    assert list(read(table("AA Aa aa")).target.task.names) == ["AA", "Aa", "aa"]


def test_corrections_keep_the_type_of_the_classes(read):
    data = read({"a": 1, "d": 2}, fixes=[table("_ 1 1 1"), table("_ 2.0")])
    assert given(data) == {"a": 1, "b": 2, "c": 1, "d": 1}
    assert (list(data.reviewed), list(data.added)) == ([1, 2, 3], [1, 2])
    assert "Corrections: 1 changed, 0 confirmed, 2 new" in data.summary
    with pytest.raises(InputError, match="no node 'z'"):
        read({"a": 1, "d": 2}, fixes={"z": 1})


@pytest.mark.parametrize("role", ["labels", "nodes"])
def test_a_split_gives_check_labels(read, role):
    rows = "id,label,split\na,x,train\nb,y,Train\nc,x,val\nd,z,test\ne,y,\nf,,test\ng,,\nh,,\n"
    data = read(**{role: rows})
    assert given(data) == {"a": "x", "b": "y", "e": "y"}
    assert given(data, data.check) == {"c": "x", "d": "z"}
    assert "2 check labels" in data.headline and "'z'" in data.warnings[0]


def test_fillers_are_no_check_labels():
    data = read_case(INPUTS / "exports" / "dgl_csv")[1]
    assert given(data, data.check) == {"12": "1", "13": "2", "17": "0"}


def test_further_labels_join_those_of_a_split(read):
    rows = "id,label,split\na,x,train\nb,y,train\nc,x,test\nd,,unlabelled\n"
    data = read({"d": "y"}, nodes=rows)
    assert (list(given(data)), given(data, data.check)) == ([*"abd"], {"c": "x"})


@pytest.mark.parametrize("mark", [-1, -2, -100])
def test_a_negative_class_number_without_ids_is_no_label(tmp_path, mark):
    data = reader_in(tmp_path)(nx.path_graph(4), np.array([0, mark, mark, 1]))
    assert given(data) == {0: 0, 3: 1}


def test_a_column_of_check_labels_is_no_feature(read):
    nodes = pd.DataFrame({"id": IDS, "label": ["x", "y", *[None] * 6], "truth": [*"xyxyxyxy"]})
    nodes.loc[:1, "truth"] = None
    data = read(nodes=nodes, check="truth")
    assert (len(data.check), data.graph.has_features) == (6, False)


def saved_as(form, text, folder):
    frame, path = pd.read_csv(io.StringIO(text)), folder / f"out.{form}"
    if form in ("gexf", "graphml"):
        network = nx.path_graph(frame["node"])
        for row in frame.assign(**{"class": frame["label"]}).to_dict("records"):
            network.add_node(row.pop("node"), **{k: v for k, v in row.items() if pd.notna(v)})
        getattr(nx, f"write_{form}")(network, path)
    elif form == "txt":  # as a German spreadsheet saves it, after sorting
        frame[::-1].to_csv(path, sep=";", decimal=",", index=False)
    elif form != "frame":
        getattr(frame, f"to_{form.replace('xlsx', 'excel')}")(path, index=False)
    return frame if form == "frame" else path


@pytest.mark.parametrize("form", ["csv", "txt", "xlsx", "parquet", "gexf", "graphml", "frame"])
@pytest.mark.slow
def test_our_own_output_gives_no_prediction_as_a_label(read, tmp_path, form):
    labels = {"a": "x", "e": "y"}
    assert given(read(saved_as(form, OUTPUT, tmp_path))) == labels
    assert not len(read(labels, fixes=saved_as(form, OUTPUT, tmp_path)).reviewed)
    edited = OUTPUT.replace("b,x", "b,Y").replace("e,y", "e,x").replace("f,,", "f,z,")
    edited = edited.replace("0.7,predicted", "0.7,given")
    data = read(labels, fixes=saved_as(form, edited, tmp_path))
    assert given(data) == {"a": "x", "b": "y", "d": "y", "e": "x", "f": "z"}
    assert list(data.reviewed) == [1, 3, 4, 5]


def test_our_own_output_as_a_node_table_has_no_features(read):
    data = read(nodes=OUTPUT)
    assert (given(data), data.graph.has_features) == ({"a": "x", "e": "y"}, False)


@pytest.mark.parametrize(
    ("output", "kind", "labels", "edit", "edited"),
    [
        (NUMBERS, "number", {"a": 3, "c": -1}, ("4.5,2,6,predicted", "5,2,6,given"), 5),
        (TAGS, "tags", {"a": "x;y", "c": "y"}, ("x,predicted", "y;x,given"), "x;y"),
        (SEARCH, "search", {"a": True, "c": False}, ("0.9,predicted", "1,given"), True),
    ],
)
def test_the_outputs_of_other_targets(read, output, kind, labels, edit, edited):
    data = read(output)
    assert (data.target.task.name, given(data)) == (kind, labels)
    assert given(read(output, fixes=output.replace(*edit))) == labels | {"b": edited}


@pytest.mark.parametrize(("role", "lost"), [("labels", ["source"]), ("fixes", ["p_x", "p_y"])])
def test_an_output_that_no_longer_tells_its_predictions_is_refused(read, role, lost):
    output = pd.read_csv(io.StringIO(OUTPUT)).drop(columns=lost)
    with pytest.raises(InputError, match="this is our output"):
        read(**{"labels": table("x y"), role: output})


def test_names_like_formulas_come_back_exactly(tmp_path):
    names = ["=1+1", "'=1+1", "+x", "-1", "@alice", "'tis"]
    edges = pd.DataFrame({"source": names[:-1], "target": names[1:]})
    edges.to_csv(tmp_path / "e.csv", index=False, sep=";")
    reader = GraphReader(tmp_path / "e.csv", None, Options(separator=";", encoding="cp1252"))
    labels = dict(zip(names, ["=é", "'=é", "x"] * 2, strict=True))
    download = escaped(pd.DataFrame(labels.items(), columns=["node", "label"]))
    download.to_csv(tmp_path / "page.csv", index=False, encoding="utf-8-sig")
    assert given(reader.dataset(None, tmp_path / "page.csv")) == labels
    download.assign(source="given").to_csv(tmp_path / "out.csv", index=False)
    data = reader.dataset(tmp_path / "out.csv")
    assert given(data) == labels
    earlier = read_output(tmp_path / "out.csv", data.nodes)
    assert dict(zip(data.nodes[earlier.index], earlier["label"], strict=True)) == labels


def test_a_download_of_the_released_page(read):
    rows = '\ufeffnode,label,escaped\n"\'a","\'=1+1","yes"\n"c","\'new","no"\n'
    assert given(read(table("x y"), fixes=rows)) == {"a": "=1+1", "b": "y", "c": "'new"}


def test_labels_to_score_on_and_nodes_to_skip():
    reader = GraphReader(PATH, None, Options())
    data = reader.dataset({"a": "EU", "b": "NA"})
    truth = reader.truth({"a": "eu", "c": "NA", "d": "AS", "e": "?"}, data)
    assert (truth.task, list(truth.rows), list(truth.values)) == (
        data.target.task,
        [0, 2, 3],
        [0, 1, 2],
    )
    for skip in (["c", "e"], np.array(["e", "c"]), [{"c": None}, pd.DataFrame({"node": ["e"]})]):
        assert list(reader.nodes_in(skip, data)) == [2, 4]
