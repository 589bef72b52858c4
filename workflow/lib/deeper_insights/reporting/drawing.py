"""Draw a study's figure, and write it with its numbers."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from deeper_insights.core.storage import PathLike, save_text
from deeper_insights.reporting.making import make
from deeper_insights.reporting.plotted import plotted_numbers
from deeper_insights.reporting.style_sheets import Style, save_figure, styled
from deeper_insights.reporting.table import as_csv


def draw(
    call: Mapping[str, str], files: Mapping[str, list[str]], style: Style, paths: Iterable[PathLike]
) -> None:
    """Each path's ending gives its format. A .csv gets the plotted numbers."""
    with styled(style):
        figure = make(call, files)
        figure.draw_without_rendering()
        figure.set_layout_engine("none")  # or each format would start from the last one's layout
        for path in paths:
            if Path(path).suffix == ".csv":
                save_text(path, as_csv(plotted_numbers(figure)))
            else:
                save_figure(figure, path)
