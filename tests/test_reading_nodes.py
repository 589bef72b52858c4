"""A table of nodes: each column by its kind, the labels apart, and the user's columns kept."""

import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.sparse as sp

from deeper_insights import InputError, predict
from deeper_insights.features.columns import scaling
from deeper_insights.features.columns.measurements import Scales
from deeper_insights.reading.options import Options
from deeper_insights.reading.sources import read_dataset

IDS = list("abcdefgh")
EDGES = pd.DataFrame({"source": IDS[:-1], "target": IDS[1:]})
LABELS = ["x", *[None] * 6, "y"]
STEPS = np.array([3, 1, 4, 1, 5, 9, 2, 6])
DAYS = [datetime.date(2024, 3, 10) + datetime.timedelta(int(step)) for step in STEPS]


def table(**columns):
    return pd.DataFrame({"id": IDS, "label": LABELS} | columns)


@pytest.fixture(params=["frame", "csv", "parquet", "xlsx"])
def read(request, tmp_path):
    def save_and_read(nodes, labels=None, **options):
        if request.param != "frame":
            path = tmp_path / f"nodes.{request.param}"
            getattr(nodes, f"to_{request.param.replace('xlsx', 'excel')}")(path, index=False)
            nodes = path
        return read_dataset(EDGES, labels, None, Options(**options), nodes)

    return save_and_read


def read_frame(nodes, labels=None, features=None, **options):
    return read_dataset(EDGES, labels, features, Options(**options), nodes)


def features(data):
    return data.graph.features.toarray()


def kind(data, name):
    return next(line for line in data.summary if f"'{name}':" in line).partition(": ")[2]


def test_every_kind_in_every_format(read):
    data = read(
        table(
            name=[f"Ann Lee{i}" for i in range(8)],
            size=[1.0, 3.0, None, 1.0, 3.0, 1.0, 3.0, None],
            open=[True, False] * 4,
            colour=["red", "Red", "blue", "blue", None, "red", "blue", "pink"],
            day=DAYS,
            about=[f"{'a red' if i < 4 else 'the blue'} word{i}" for i in range(8)],
            place=[[0.5, 1.5], [1.5, 0.5]] * 3 + [None] * 2,
            blank=None,
        )
    )
    assert list(data.labels) == [0, *[-1] * 6, 1]
    names = ["id", "label", "name", "size", "open", "colour", "day", "about", "place", "blank"]
    kinds = [
        "id",
        "labels",
        "left out",
        "number",
        "boolean",
        "category",
        "date",
        "text",
        "list",
        "left out",
    ]
    assert [kind(data, name).split(",")[0] for name in names] == kinds
    x = features(data).T
    assert len(x) == 2 + 1 + 2 + 1 + 4 + 3
    np.testing.assert_allclose(x[0], 0.2 * np.array([-1, 1, 0, -1, 1, -1, 1, 0]), atol=1e-7)
    assert list(x[1] > 0) == [0, 0, 1, 0, 0, 0, 0, 1]
    assert x[2:5].tolist() == [[1, 0] * 4, [0, 0, 1, 1, 0, 0, 1, 0], [1, 1, 0, 0, 0, 1, 0, 0]]
    assert np.corrcoef(x[5], STEPS)[0, 1] > 0.99
    np.testing.assert_allclose(x[6:10, 0], [0.5**0.5, 0, 0.5**0.5, 0], rtol=1e-6)
    np.testing.assert_allclose(x[10:12, 0], [-0.2, 0.2], rtol=1e-6)


@pytest.mark.parametrize(
    "cells",
    [
        1_700_000_000 + STEPS,
        1e-30 * STEPS,
        1e300 * STEPS,
        [f"${1000 * step:,}.50" for step in STEPS],
        [f"{step}%" for step in STEPS],
        [f"{chr(0xFF10 + step)}\uff0e\uff15" for step in STEPS],  # in full width
        [f"0:0{step}:00" for step in STEPS],
        pd.to_timedelta(STEPS, "h"),
        pd.to_datetime(DAYS).tz_localize("Asia/Tokyo"),
        *(
            [day.strftime(form) for day in DAYS]
            for form in ("%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%b %d, %Y", "%d-%b-%y", "%Y/%m/%d")
        ),
        [f"{day}T12:00:00+02:00" for day in DAYS],
    ],
)
@pytest.mark.slow
def test_a_measurement_does_not_depend_on_its_unit_or_spelling(cells):
    wanted = features(read_frame(table(value=STEPS)))
    np.testing.assert_allclose(features(read_frame(table(value=cells))), wanted, atol=1e-6)


@pytest.mark.parametrize(
    "form", ["[{}, {}]", "[{} {}]", "{};{}", "c({}, {})", "{{{},{}}}", "{} {}"]
)
def test_lists_that_are_written_out(form):
    pairs = [[step / 2, -step] for step in STEPS]
    data = read_frame(table(v=[form.format(*pair) for pair in pairs]), scaling="none")
    assert features(data).tolist() == pairs


def test_tags_and_numbered_words_are_text():
    for tags in (["p;q", "q", "p|r", "r;q"], [["p", "q"], ["q"], ["p", "r"], ["r", "q"]]):
        x = features(read_frame(table(tags=tags * 2)))
        assert (x[:4] > 0).tolist() == [[1, 1, 0], [0, 1, 0], [1, 0, 1], [0, 1, 1]]
    assert kind(read_frame(table(w=["1 2 3", "2 3", "1", "3 1"] * 2)), "w").startswith("text")


def test_timestamps_among_plain_features_keep_their_differences():
    x = features(read_frame(None, table(), table(time=1_700_000_000 + STEPS)))
    np.testing.assert_allclose(x.ravel(), (STEPS - STEPS.mean()) / STEPS.std(), rtol=1e-6)


def test_an_outlier_does_not_flatten_a_column():
    values = np.append(np.arange(999.0), 1e9)[:, None]
    assert np.ptp(Scales.of(values).apply(values)[:-1]) > 0.3


def test_only_a_heavy_column_changes_the_scaling_of_sparse_counts():
    counts = np.eye(30) * (1 + np.arange(30) % 3)
    assert scaling.choose(sp.csr_array(counts)) == "rows"
    mixed = sp.csr_array(np.column_stack([1000 + np.arange(30), np.eye(30)]))
    assert scaling.choose(mixed) == "columns"
    x = scaling.Scaler("columns").fit_transform(mixed).toarray()
    assert np.array_equal(x[:, 1:], np.eye(30))
    assert (x[:, 0].mean(), x[:, 0].std()) == pytest.approx((0, 0.2), abs=1e-6)


@pytest.mark.parametrize(
    ("name", "cells", "wanted"),
    [
        ("row", range(8), "left out"),
        ("user_id", 7 * np.arange(8), "left out"),
        ("mail", [f"{name}@example.org" for name in IDS], "left out"),
        ("same", 3, "left out"),
        ("zip", ["01234", "99999"] * 4, "category"),
        ("country_code", [44, 49] * 4, "category"),
        ("member", ["TRUE", "FALSE", "NA", "#N/A"] * 2, "boolean, 4 gap"),
        ("size", ["1", "2.5", "NA", "#DIV/0!"] * 2, "number, 4 gap"),
    ],
)
@pytest.mark.slow
def test_kinds_that_could_be_mistaken(read, name, cells, wanted):
    assert kind(read(table(**{name: cells})), name).startswith(wanted)


def test_options_override_the_kinds(read):
    nodes = table(year=[2001, 2002] * 4, noise=STEPS).rename(columns={"label": "topic"})
    with pytest.raises(InputError, match="--label-columns topic"):
        read(nodes)
    data = read(nodes, column_kinds="year:category,noise:ignore", label_columns="topic")
    assert features(data).tolist() == [[1, 0], [0, 1]] * 4
    assert (
        read(nodes, column_kinds="topic:label", feature_columns="id,noise").graph.features.shape[1]
        == 1
    )


def test_a_date_that_can_be_read_two_ways_is_refused():
    nodes = table(day=["01/02/2024", "02/01/2024"] * 4)
    with pytest.raises(InputError, match=r"row 1: '01/02/2024' may begin .* day:dmy"):
        read_frame(nodes)
    assert features(read_frame(nodes, column_kinds="day:dmy"))[0] > 0
    assert features(read_frame(nodes, column_kinds="day:mdy"))[0] < 0


def test_the_label_is_never_a_feature(tmp_path):
    nodes, path = table(label=[0, 1] * 4, size=STEPS), tmp_path / "n.csv"
    nodes.to_csv(path, index=False)
    few = {"a": 0, "b": 1}
    for data in (
        read_frame(path),
        read_frame(path, path),
        read_frame(path, few),
        read_frame(None, path, path),
        read_frame(None, path, path, feature_columns="id,label,size"),
        read_frame(None, nodes, nodes),
        read_frame(None, few, path),
    ):
        assert np.corrcoef(features(data).T, STEPS) == pytest.approx(np.ones((2, 2)), abs=0.02)
    assert list(read_frame(path, few).labels) == [0, 1, *[-1] * 6]


def test_labels_are_joined(tmp_path):
    (more := tmp_path / "more.csv").write_text("node,label,guess,confidence\nb,y,x,0.5\nc,,x,0.5\n")
    nodes = table(category=list("ppqq" * 2))
    for data in (
        read_frame(nodes, more),
        read_frame(nodes.rename(columns={"label": "t"}), more, label_columns="id,t"),
        read_frame(nodes.rename(columns={"label": "t"}), more, label_columns="1,2"),
        read_frame(None, [table(), str(more)], nodes[["id"]].assign(p=1, q=2)),
    ):
        assert list(data.labels) == [0, 1, *[-1] * 5, 1]
        assert data.graph.features.shape[1] == 2
    with pytest.raises(InputError, match=r"more\.csv, line 2: .* two labels.* row 2 of nodes"):
        read_frame(table(label=["y", "x", *[None] * 6]), more)


def test_a_class_is_one_however_it_is_spelled(tmp_path):
    (one := tmp_path / "1.csv").write_text("node,label\na,0.0\nb,-1.0\nh,1.0\n")
    (two := tmp_path / "2.csv").write_text("node,label\nc,1\n")
    data = read_frame(None, [one, two], unlabelled=-1)
    assert (list(data.classes), list(data.labels)) == (["0", "1"], [0, -1, 1, -1, -1, -1, -1, 1])


@pytest.mark.parametrize("labels", [None, {"a": "x"}])
def test_a_graph_may_be_read_with_too_few_labels(labels):
    for nodes in (None, table(label=None, size=STEPS)):
        data = read_dataset(EDGES, labels, None, Options(), nodes, unlabelled_ok=True)
        assert (list(data.nodes), len(data.classes)) == (IDS, len(labels or ""))
        assert len(data.target) == len(data.classes)


def test_error_cells_are_blank(read):
    labels = ["x", "#N/A", "#DIV/0!", "#NAME?", "#WERT!", "#NV", "#1", "y"]
    assert list(read(table(label=labels)).classes) == ["#1", "x", "y"]


def test_a_workbook_with_a_hidden_sheet_and_formulas(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "n.xlsx"
    book.active.append(["id", "label"])
    book.active.sheet_state = "hidden"
    sheet = book.create_sheet("Nodes")
    for row in [
        ("id", "label", "twice"),
        *((i, k, "=2*2") for i, k in zip(IDS, LABELS, strict=True)),
    ]:
        sheet.append(row)
    book.active = 1
    book.save(path)
    assert list(read_frame(None, path).classes) == ["x", "y"]
    with pytest.raises(InputError, match="formula in column 3 has no stored value"):
        read_frame(path)
    table(twice="=2*2").to_excel(path, engine="xlsxwriter", index=False)
    with pytest.raises(InputError, match="formula in column 3 has no stored value"):
        read_frame(path)


def test_kept_columns_follow_their_nodes():
    nodes = table(size=STEPS, note=list("stuvwxyz"))[::-1]
    assert read_frame(nodes, keep_columns=True).kept.to_dict("list") == {
        "size": list(STEPS),
        "note": list("stuvwxyz"),
    }
    found = predict(EDGES, nodes=nodes, method="lp", folds=0, keep_columns=["size"])
    assert list(found["size"]) == [STEPS[IDS.index(node)] for node in found["node"]]
    with pytest.raises(InputError, match="no table of nodes has 'absent'"):
        read_frame(nodes, keep_columns="absent")


@pytest.mark.parametrize("order", [1, 2])
def test_rows_that_were_normalised_are_left_as_they_are(order):
    x = np.random.default_rng(0).random((30, 200)).clip(min=0.95) - 0.95
    x /= np.linalg.norm(x, order, axis=1, keepdims=True)
    data = read_dataset(np.eye(30, k=1), {0: "a", 29: "b"}, x, Options())
    np.testing.assert_allclose(data.graph.features.toarray(), x, rtol=1e-6)
