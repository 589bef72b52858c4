"""What is written in any format is what another program, or ours, reads from it."""

import csv
import datetime
import zipfile
from decimal import Decimal

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.utils.escape import unescape

from deeper_insights import InputError, predict
from deeper_insights.predicting.files import predict_files
from deeper_insights.predicting.output import write_table
from graphs import of

TEXTS = ["a,b", 'say "no"', "two\nlines", "old\rMac", "tab\tin", "n_x0041_1", "a_x000D_b", "é"]
DATES = pd.to_datetime(["2020-01-31", None])


def rows(path, separator):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


@pytest.mark.parametrize(("kind", "separator"), [("csv", ","), ("tsv", "\t")])
@pytest.mark.parametrize("text", TEXTS)
def test_delimited_text_keeps_each_cell(tmp_path, kind, separator, text):
    columns = {
        text: [text, None],
        "share": [0.123456, np.nan],
        "count": pd.array([2**60, None], "Int64"),
        "flag": [True, False],
        "kind": pd.Categorical(["x", None]),
        "nothing": None,
    }
    write_table(pd.DataFrame(columns), None, out := tmp_path / f"p.{kind}")
    first, second = [text, "0.123456", str(2**60), "True", "x", ""], ["", "", "", "False", "", ""]
    assert rows(out, separator) == [list(columns), first, second]


def test_formulas_become_text_and_plain_cells_get_no_quotes(tmp_path):
    table = pd.DataFrame({"node": ["=1+1", "@alice", "-1"], "=sum": [-1.5, 0.25, 2.5]})
    write_table(table, None, out := tmp_path / "p.csv")
    assert out.read_text() == "node,'=sum\n'=1+1,-1.5\n@alice,0.25\n-1,2.5\n"


def test_a_workbook_holds_text_as_the_standard_spells_it(tmp_path, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 100)  # as if the sheet had 2 GB
    write_table(pd.DataFrame({"node": ["=1+1", *TEXTS]}), None, out := tmp_path / "p.xlsx")
    cells = [cell for (cell,) in openpyxl.load_workbook(out).active.iter_rows(min_row=2)]
    assert [unescape(cell.value) for cell in cells] == ["=1+1", *TEXTS]
    assert {cell.data_type for cell in cells} == {"s"}


@pytest.mark.parametrize(("kind", "read"), [("gexf", nx.read_gexf), ("graphml", nx.read_graphml)])
def test_a_graph_file_takes_columns_of_any_type(tmp_path, kind, read):
    columns = {
        "month": (DATES.to_period("M"), "2020-01"),
        "day": (pd.Categorical(DATES), "2020-01-31 00:00:00"),
        "quarter": (pd.Categorical(DATES.to_period("Q")), "2020Q1"),
        "date": ([datetime.date(2020, 1, 31), None], "2020-01-31"),
        "range": (pd.cut([1, 9], [0, 2]), "(0.0, 2.0]"),
        "price": ([Decimal("1.50"), None], "1.50"),
        "size": (pd.Categorical([3, None]), 3),
        "note": (["a\r\nb", None], "a\r\nb"),
    }
    table = pd.DataFrame({"node": ["a", "b"]} | {name: own[0] for name, own in columns.items()})
    write_table(table[::-1], of(nx.path_graph(3)), out := tmp_path / f"p.{kind}")
    network = read(out)
    assert list(network.edges) == [("a", "b")] and not network.nodes["b"].keys() & columns.keys()
    for name, (_, wanted) in columns.items():
        assert network.nodes["a"][name] == wanted


def path_through(names):
    """Edges and labels, with an awkward class name at either end."""
    edges = pd.DataFrame({"source": names[:-1], "target": names[1:]})
    return edges, pd.DataFrame({"node": [names[0], names[-1]], "label": ["=yes", "'=no"]})


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx", "parquet"])
def test_our_own_output_is_read_back_exactly(tmp_path, kind):
    names = [*TEXTS, "=1+1", "'=1+1", "'tis", "@alice", "@SUM(1)", "-1", "-x", "_x005F_", "end"]
    edges, labels = path_through(names)
    table = predict(edges, labels, method="lp", folds=0).assign(source="given")
    write_table(table[table["node"] != "end"], None, out := tmp_path / f"p.{kind}")
    again = predict(edges, out, method="lp", folds=0)
    assert again[["node", "label"]].equals(table[["node", "label"]])
    assert (again["source"] == "given").sum() == len(names) - 1


def test_what_xml_cannot_hold_is_refused_before_the_work(tmp_path):
    for role, table in zip(("edges", "labels"), path_through(["a", "b\x02b", "c"]), strict=True):
        table.to_parquet(tmp_path / f"{role}.parquet")
    files = {path.stem: path for path in tmp_path.iterdir()}
    with pytest.raises(InputError, match="XML cannot hold"):
        predict_files(tmp_path / "p.graphml", {"seed": 0}, method="lp", folds=0, **files)
