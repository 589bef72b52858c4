"""A table is tidy numbers for CSV, and a grid of text for Markdown, LaTeX and HTML."""

import html
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from deeper_insights.core.formulas import escaped
from deeper_insights.reporting import escaping
from deeper_insights.reporting.latex import latex_table
from deeper_insights.settings import budgets

# Display names by id, under `dataset` and `method`.
Titles = dict[str, dict[str, str]]

MISSING = "not available"
SIGNS = {"†": "not in the paper", "‡": "used validation labels"}


class Marked(NamedTuple):
    text: str
    standing: str  # best, tied, worse or untested


@dataclass
class Table:
    data: pd.DataFrame
    grid: pd.DataFrame
    note: str = ""  # what only the numbers can tell, for the caption

    def caption(self, text: str) -> str:
        shown = text + self._render(str, "{}", "{}").to_csv()
        signs = [f"{sign}: {meaning}." for sign, meaning in SIGNS.items() if sign in shown]
        return " ".join([text, *signs, self.note]).strip()

    def csv(self) -> str:
        return as_csv(self.data)

    def markdown(self, caption: str) -> str:
        grid = self._render(escaping.markdown, best="**{}**", tied="*{}*")
        rows = grid.to_markdown(index=False, disable_numparse=True)
        return f"{escaping.markdown(caption)}\n\n{rows}\n"

    def latex(self, caption: str, name: str) -> str:
        standings = self.grid.map(lambda cell: cell.standing if isinstance(cell, Marked) else "")
        return latex_table(self._render(str, "{}", "{}"), standings, caption, name)

    def html(self, caption: str) -> str:
        """A fragment for the report."""
        grid = self._render(html.escape, best="<strong>{}</strong>", tied="<em>{}</em>")
        cells = {"selector": "th, td", "props": "padding: 3px 8px; border-bottom: 1px solid #ddd"}
        styled = grid.style.set_uuid(pd.util.hash_pandas_object(grid).sum().astype(str))
        rows = styled.hide().set_table_styles([cells]).to_html()
        return f'<p>{html.escape(caption)}</p>\n<div class="wide">{rows}</div>\n'

    def _render(self, escape: Callable[[str], str], best: str, tied: str) -> pd.DataFrame:
        def cell(value: Any) -> str:
            text, standing = value if isinstance(value, Marked) else (str(value), "")
            return {"best": best, "tied": tied}.get(standing, "{}").format(escape(text))

        return self.grid.map(cell).rename(columns=cell)


def as_csv(data: pd.DataFrame) -> str:
    return escaped(data).to_csv(index=False, float_format="%.6g", lineterminator="\n")


def with_interval(mean: float, half: float, form: str = ".1f") -> str:
    if pd.isna(mean):
        return MISSING
    return f"{mean:{form}}" + ("" if pd.isna(half) else f" ± {half:{form.lstrip('+')}}")


def intervals(frame: pd.DataFrame, value: str = "accuracy", form: str = ".1f") -> list[str]:
    """Each row of a summary as `mean ± half`."""
    pairs = zip(frame[value], frame["ci95"], strict=True)
    return [with_interval(mean, half, form) for mean, half in pairs]


def titled(frame: pd.DataFrame, titles: Titles) -> pd.DataFrame:
    """Replace ids by display names."""
    names: dict[str, Callable[[str], str]] = {"budget": budgets.title}
    for column, kind in (("dataset", "dataset"), ("method", "method"), ("other", "method")):
        names[column] = lambda name, known=titles[kind]: known.get(name, name)  # type: ignore[misc]
    return frame.assign(**{c: frame[c].map(name) for c, name in names.items() if c in frame})


def heading(column: str) -> str:
    words = column.replace("gcn_noval", "GCN-V").replace("gcn", "GCN").replace("_", " ")
    return {"dataset": "Data set", "eta": "η"}.get(column, words[0].upper() + words[1:])


def listing(frame: pd.DataFrame, titles: Titles, **cells: Any) -> pd.DataFrame:
    """A grid with one row per row of `frame`. A keyword gives a column's text, or its format."""
    grid = titled(frame, titles).drop(columns="ci95", errors="ignore")
    for column, text in cells.items():
        if isinstance(text, str):
            text = [MISSING if pd.isna(value) else format(value, text) for value in frame[column]]
        grid[column] = text
    return grid.rename(columns=heading)


def spread(
    frame: pd.DataFrame, titles: Titles, rows: list[str], columns: list[str], cells: list[Any]
) -> pd.DataFrame:
    """A grid with `rows` down and `columns` across, both in order of appearance."""
    shown = titled(frame, titles).astype(dict.fromkeys(rows + columns, str))
    grid: dict[tuple[str, ...], dict[str, Any]] = {}
    named = {c: f"{heading(c)} " + shown[c] for c in columns if frame[c].dtype.kind in "if"}
    across = [", ".join(key) for key in shown.assign(**named)[columns].to_numpy()]
    for key, column, cell in zip(map(tuple, shown[rows].to_numpy()), across, cells, strict=True):
        grid.setdefault(key, {})[column] = cell
    names = list(dict.fromkeys(across))
    body = [[*key, *(row.get(name, MISSING) for name in names)] for key, row in grid.items()]
    return pd.DataFrame(body, columns=[*map(heading, rows), *names], dtype=object)


def with_runs(grid: pd.DataFrame, summary: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Add a last row with the number of runs in each column."""
    runs = summary.groupby(columns, sort=False)["runs"].min().astype(int).tolist()
    padding = [""] * (grid.shape[1] - len(runs) - 1)
    return pd.concat(
        [grid, pd.DataFrame([["Runs", *padding, *runs]], columns=grid.columns)], ignore_index=True
    )
