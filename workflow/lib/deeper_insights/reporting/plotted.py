"""The numbers that a figure shows, read back from what was drawn."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import FillBetweenPolyCollection, PathCollection
from matplotlib.container import BarContainer, Container, ErrorbarContainer
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.ticker import LogFormatter, ScalarFormatter

COLUMNS = ["panel", "title", "series", "x_axis", "y_axis", "x", "y"]
# Only where the figure has them: names on an axis, intervals, and what a colour stands for.
FURTHER = ["x_name", "y_name", "x_low", "x_high", "y_low", "y_high", "value"]


def plotted_numbers(figure: Figure) -> pd.DataFrame:
    """One row for each point, bar or cell. Lines that only guide the eye are left out."""
    frames = [pd.DataFrame(columns=COLUMNS).astype({"panel": int, "x": float, "y": float})]
    for number, axes in enumerate(figure.axes, start=1):
        texts = {
            "title": axes.get_title(),
            "x_axis": axes.get_xlabel(),
            "y_axis": axes.get_ylabel(),
        }
        for place, (label, points) in enumerate(_series(axes), start=1):
            name = f"series {place}" if not label or label.startswith("_") else label
            plain = {key: _plain(text) for key, text in (texts | {"series": name}).items()}
            names = {
                "x_name": _names(axes.xaxis, points["x"]),
                "y_name": _names(axes.yaxis, points["y"]),
            }
            frames.append(points.assign(panel=number, **plain, **names))
    table = pd.concat(frames, ignore_index=True).reindex(columns=COLUMNS + FURTHER)
    return table.drop(columns=[name for name in FURTHER if table[name].isna().all()])


def _series(axes: Axes) -> Iterator[tuple[str, pd.DataFrame]]:
    contained = {part for group in axes.containers for part in group.get_children()}
    drawn = [artist for artist in axes.get_children() if artist not in contained]
    for group in axes.containers:
        yield str(group.get_label() or ""), _of_container(group)
    for artist, following in zip(drawn, [*drawn[1:], None], strict=True):
        if (points := _of_artist(artist, axes)) is not None:
            if isinstance(following, FillBetweenPolyCollection):
                points = points.join(_band(following), on="x")
            yield str(artist.get_label()), points


def _of_artist(artist: Artist, axes: Axes) -> pd.DataFrame | None:
    if isinstance(artist, Line2D) and artist.get_transform() is axes.transData:
        return _points(artist.get_xydata())
    if isinstance(artist, PathCollection):
        return _points(artist.get_offsets()).assign(value=artist.get_array())
    if isinstance(artist, AxesImage):
        values: np.ndarray = np.ma.filled(np.ma.asarray(artist.get_array(), float), np.nan)
        rows, columns = np.indices(values.shape).reshape(2, -1)
        return _points(np.column_stack([columns, rows])).assign(value=values.ravel())
    return None


def _of_container(group: Container) -> pd.DataFrame:
    if isinstance(group, BarContainer):
        ends = np.array([bar.get_center() for bar in group])
        ends[:, int(group.orientation == "vertical")] = group.datavalues
        return _points(ends)
    assert isinstance(group, ErrorbarContainer), f"The numbers of {group} cannot be read back."
    line, _, bars = group.lines
    points = _points(line.get_xydata())
    for axis, lines in zip("x" * group.has_xerr + "y" * group.has_yerr, bars, strict=True):
        missing = np.full((2, 2), np.nan)  # a single run has no interval
        ends = np.array([each if len(each) == 2 else missing for each in lines.get_segments()])
        points[[f"{axis}_low", f"{axis}_high"]] = ends.reshape(-1, 2, 2)[..., "xy".index(axis)]
    return points


def _band(band: FillBetweenPolyCollection) -> pd.DataFrame:
    corners = np.vstack([np.empty((0, 2)), *(path.vertices for path in band.get_paths())])
    return _points(corners).groupby("x")["y"].agg(y_low="min", y_high="max")


def _points(pairs: Any) -> pd.DataFrame:
    return pd.DataFrame(np.asarray(pairs, float).reshape(-1, 2), columns=["x", "y"])


def _names(axis: Axis, places: pd.Series) -> np.ndarray | None:
    """The nearest tick's text, on an axis of names."""
    if isinstance(axis.get_major_formatter(), ScalarFormatter | LogFormatter):
        return None
    ticks = axis.get_majorticklocs()
    texts = pd.Series(map(_plain, axis.get_major_formatter().format_ticks(list(ticks))))
    if pd.to_numeric(texts[texts != ""], errors="coerce").notna().all():
        return None
    return texts.to_numpy()[abs(places.to_numpy()[:, None] - ticks).argmin(axis=1)]


def _plain(text: str) -> str:
    return text.replace(r"\$", "$").replace("\n", " ").strip()
