"""Make a study's table, and write it."""

import html
from collections.abc import Iterable, Mapping
from pathlib import Path

from deeper_insights.core.storage import PathLike, save_text
from deeper_insights.reporting.making import make


def write_table(
    call: Mapping[str, str], files: Mapping[str, list[str]], paths: Iterable[PathLike]
) -> None:
    """Each path's ending gives its format."""
    table = make(call, files)
    caption = table.caption(html.unescape(call["caption"]))
    for path in map(Path, paths):
        match path.suffix:
            case ".csv":
                save_text(path, table.csv())
            case ".md":
                save_text(path, table.markdown(caption))
            case ".tex":
                save_text(path, table.latex(caption, path.stem))
            case ".html":
                save_text(path, table.html(caption))
