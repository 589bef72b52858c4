"""Draw a study's figure, and write it with its numbers."""

import textwrap
from collections.abc import Iterable, Mapping
from pathlib import Path

from matplotlib.figure import Figure

from deeper_insights.core.storage import PathLike, save_text
from deeper_insights.reporting.making import make
from deeper_insights.reporting.plotted import plotted_numbers
from deeper_insights.reporting.style_sheets import Style, save_figure, styled
from deeper_insights.reporting.table import as_csv

TITLE_ROOM = 0.8  # of a panel's share of the width; the y axis takes the rest


def draw(
    call: Mapping[str, str], files: Mapping[str, list[str]], style: Style, paths: Iterable[PathLike]
) -> None:
    """Each path's ending gives its format. A .csv gets the plotted numbers."""
    with styled(style):
        lay_out(figure := make(call, files))
        for path in paths:
            if Path(path).suffix == ".csv":
                save_text(path, as_csv(plotted_numbers(figure)))
            else:
                save_figure(figure, path)


def lay_out(figure: Figure) -> None:
    """Once for all formats. matplotlib would do it for each, starting from the last result."""
    for axes in figure.axes:
        if grid := axes.get_gridspec():
            room = TITLE_ROOM * figure.bbox.width / grid.ncols
            for text in (axes.title, axes.xaxis.label):
                if (width := text.get_window_extent().width) > room:
                    letters = max(map(len, text.get_text().splitlines())) * room / width
                    text.set_text(
                        textwrap.fill(
                            text.get_text(),
                            1 + int(letters),
                            break_long_words=False,
                            break_on_hyphens=False,
                        )
                    )
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
