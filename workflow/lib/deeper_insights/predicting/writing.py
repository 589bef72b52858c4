"""The files that the two commands write: checked before the work, and written after it."""

from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from warnings import catch_warnings, filterwarnings

import pandas as pd

from deeper_insights.core.storage import writing
from deeper_insights.graphs.graph import Graph
from deeper_insights.predicting.layout import Layout
from deeper_insights.predicting.output import GRAPHS, TABLES, write_table
from deeper_insights.predicting.replacing import (
    check_outputs,
    move_aside,
    replacing,
    unfilled_columns,
)
from deeper_insights.predicting.result import Result
from deeper_insights.predicting.saved.model import Model

ANSWER_ENDINGS = (".summary.txt", ".html")
PLAIN_PAGE = """<!doctype html>
<meta charset="utf-8"><title>{}</title>
<pre style="white-space: pre-wrap">{}</pre>
"""


class PredictionFiles(NamedTuple):
    out: Path
    compares: bool = False  # with a previous output
    model: Path | None = None

    @property
    def paths(self) -> list[Path]:
        """In the order of writing. The page is the last."""
        kind = self.out.suffix if self.out.suffix.lower() in TABLES else ".csv"
        tables = [f".suspects{kind}", f".changed{kind}"] if self.compares else [f".suspects{kind}"]
        *others, page = _beside(self.out, *tables, ".summary.txt", ".png", ".html")
        return [*others, self.model, page] if self.model else [*others, page]

    def check(self, inputs: list[Any]) -> None:
        check_outputs(self.paths, inputs, TABLES + GRAPHS)

    def write(
        self, result: Result, inputs: list[Any], summary: list[str], warnings: list[str]
    ) -> list[str]:
        """Returns a note for each file that was moved aside."""
        # The other commands do without these, whose libraries are slow to import.
        from deeper_insights.predicting.page import page
        from deeper_insights.predicting.picture import picture
        from deeper_insights.reporting.style_sheets import save_figure, styled

        graph, notes = result.data.graph, list[str]()
        layout = Layout.of(graph, result.space)
        with replacing(self.paths, notes) as scratch, styled():
            for table in (result.ordered_table, result.suspects, result.changed):
                if table is not None:
                    write_table(table, graph, next(scratch))
            next(scratch).write_text("\n".join(summary) + "\n", "utf-8")
            with catch_warnings():
                filterwarnings("ignore", "Glyph .* missing")  # the page shows such a name in full
                save_figure(picture(result, layout), next(scratch))
            if self.model:
                Model.of(result).save(next(scratch))
            html = page(result, layout, warnings, self.out.stem, [*inputs, *self.paths])
            next(scratch).write_text(html, "utf-8")
        return notes


def check_answer_files(out: Path, inputs: list[Any]) -> list[Path]:
    """Those of a loaded model. Returns the paths that will be written."""
    check_outputs(paths := _beside(out, *ANSWER_ENDINGS), inputs, TABLES)
    return paths


def write_answer_files(table: pd.DataFrame, out: Path, summary: list[str]) -> list[str]:
    """The page holds only the summary, and the record by which an edited table is noticed."""
    text, notes = "\n".join(summary) + "\n", list[str]()
    with replacing(_beside(out, *ANSWER_ENDINGS), notes) as scratch:
        write_table(table, None, next(scratch))
        next(scratch).write_text(text, "utf-8")
        next(scratch).write_text(PLAIN_PAGE.format(escape(out.stem), escape(text)), "utf-8")
    return notes


def check_suggestion_file(out: Path, inputs: list[Any]) -> None:
    check_outputs([out], inputs, TABLES)
    unfilled_columns(out)


def write_suggestion_file(table: pd.DataFrame, graph: Graph, out: Path) -> list[str]:
    """Returns a note if the earlier file was moved aside."""
    with writing(out) as scratch:
        write_table(table, graph, scratch)
        # Checked again, as it may have been filled in meanwhile. A further column may be the
        # last run's kept one, or a person's answers.
        lost = set(unfilled_columns(out)) - set(map(str, table))
        return [move_aside(out, "has columns that the new list lacks")] if lost else []


def _beside(out: Path, *endings: str) -> list[Path]:
    return [out, *(out.parent / f"{out.stem}{ending}" for ending in endings)]
