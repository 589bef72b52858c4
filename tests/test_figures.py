"""Figures follow the user's style, and their numbers are those that they show."""

import json

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.image import imread

from deeper_insights.core.errors import InputError
from deeper_insights.core.frames import save_frame
from deeper_insights.reporting.drawing import draw, lay_out
from deeper_insights.reporting.plotted import plotted_numbers
from deeper_insights.reporting.style import curve, literal, look, panels
from deeper_insights.reporting.style_sheets import styled

RUNS = pd.DataFrame({"rate": [1, 1, 2, 2, 3], "accuracy": [50.0, 52.0, 60.0, 64.0, 70.0]})
T_975_1 = 12.7062  # Student's quantile for two runs, from a table


def accuracy_by_rate(runs):
    figure, (axes,) = panels(1)
    curve(axes, runs, "rate", "accuracy", label=literal("=$1$"), **look(0))
    axes.axhline(25)
    axes.set(title="Toy", xlabel="Rate", ylabel="Accuracy")
    return figure


def drawn(folder, style, *endings):
    save_frame(folder / "runs.npz", RUNS)
    call = {"function": "test_figures:accuracy_by_rate", "settings": json.dumps({})}
    paths = [folder / f"toy.{ending}" for ending in endings]
    draw(call, {"runs": [str(folder / "runs.npz")]}, style, paths)
    return paths


def test_a_curve_is_written_with_its_band(tmp_path):
    table = pd.read_csv(*drawn(tmp_path, None, "csv"))
    assert list(table.iloc[0, :5]) == [1, "Toy", "'=$1$", "Rate", "Accuracy"]
    assert table[["x", "y"]].to_numpy().tolist() == [[1, 51], [2, 62], [3, 70]]
    halves = [T_975_1, 2 * T_975_1, np.nan]
    np.testing.assert_allclose(table["y_high"] - table["y"], halves, atol=1e-3)
    np.testing.assert_allclose(table["y"] - table["y_low"], halves, atol=1e-3)


def test_error_bars_histograms_dots_and_grids_are_read_back():
    figure, (errors, bars, dots, grid) = panels(4)
    errors.errorbar([5, 6], [0.2, 1.2], xerr=[1, np.nan], label="gain")
    errors.set_yticks([0, 1], ["first", "second"])
    bars.hist([0.1, 0.2, 1.5], 2, range=(0, 2))
    dots.scatter([1, 2], [3, 4], c=[7, 8])
    grid.imshow([[1, 2], [3, np.nan]])

    def rows(panel, *columns):
        table = plotted_numbers(figure).query(f"panel == {panel}")[list(columns)]
        return table.astype(object).fillna("").to_numpy().tolist()

    assert rows(1, "y_name", "x", "x_low", "x_high") == [["first", 5, 4, 6], ["second", 6, "", ""]]
    assert rows(2, "x", "y") == [[0.5, 2], [1.5, 1]]
    assert rows(3, "x", "y", "value") == [[1, 3, 7], [2, 4, 8]]
    assert rows(4, "x", "y", "value") == [[0, 0, 1], [1, 0, 2], [0, 1, 3], [1, 1, ""]]


def test_a_file_sets_the_size_and_font_in_every_format(tmp_path):
    sheet = tmp_path / "journal.mplstyle"
    sheet.write_text("figure.figsize: 3.25, 2.5\nfont.size: 7\nfont.family: DejaVu Serif\n")
    style = ["ggplot", str(sheet), {"savefig.dpi": 100}]
    pdf, png, svg = drawn(tmp_path, style, "pdf", "png", "svg")
    assert b"/MediaBox [ 0 0 234 180 ]" in pdf.read_bytes() and b"DejaVuSerif" in pdf.read_bytes()
    assert imread(png).shape[:2] == (250, 325)
    first = svg.read_text()
    assert 'width="234pt"' in first and "#e24a33" in first  # ggplot's first colour
    assert drawn(tmp_path, style, "svg")[0].read_text() == first


def test_panels_that_do_not_fit_a_column_take_more_rows():
    with styled({"figure.figsize": (3.25, 2.5), "font.size": 7}):
        figure, axes = panels(6)
    assert axes[0].get_gridspec().get_geometry() == (3, 2)
    assert figure.get_figwidth() == 3.25 and figure.get_figheight() > 5


def test_a_long_title_is_wrapped_to_its_panel():
    with styled({"figure.figsize": (3.25, 2.5), "font.size": 7}):
        figure, axes = panels(2)
        for panel in axes:
            panel.set_title("CiteSeer: mean gap 1.7, noise alone 0.9")
        lay_out(figure)
        left, right = (panel.title.get_window_extent() for panel in axes)
    assert 0 < left.x0 < left.x1 < right.x0 < right.x1 < figure.bbox.width


def test_our_own_colours_are_okabe_and_itos():
    with styled():
        assert to_hex(look(0)["color"]) == "#0072b2"


@pytest.mark.parametrize(
    ("style", "cause"),
    [
        ("gplot", "gplot.*The names are.*ggplot"),
        ({"font.sise": 7}, "font.sise"),
        ({"font.size": "tiny"}, "font.size"),
        ({"font.family": "No Such Font"}, "No Such Font is not installed"),
    ],
)
def test_a_wrong_style_is_named(style, cause):
    with pytest.raises(InputError, match=cause), styled(style):
        pass
