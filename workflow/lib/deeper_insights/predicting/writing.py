"""The files that the two commands write: checked before the work, and written after it."""

from pathlib import Path
from typing import Any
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


def check_prediction_files(out: Path, inputs: list[Any], compares: bool = False) -> list[Path]:
    """Returns the paths that will be written."""
    check_outputs(paths := _prediction_files(out, compares), inputs, TABLES + GRAPHS)
    return paths


def write_prediction_files(
    result: Result, out: Path, inputs: list[Any], summary: list[str], warnings: list[str]
) -> list[str]:
    """Returns a note for each file that was moved aside."""
    # `suggest` does without these, whose libraries are slow to import.
    from deeper_insights.predicting.page import page
    from deeper_insights.predicting.picture import picture
    from deeper_insights.reporting.style_sheets import save_figure, styled

    graph, notes = result.data.graph, list[str]()
    layout, paths = (
        Layout.of(graph, result.space),
        _prediction_files(out, result.changed is not None),
    )
    with replacing(paths, notes) as scratch, styled():
        write_table(result.ordered_table, graph, next(scratch))
        write_table(result.suspects, graph, next(scratch))
        if result.changed is not None:
            write_table(result.changed, graph, next(scratch))
        next(scratch).write_text("\n".join(summary) + "\n", "utf-8")
        with catch_warnings():
            filterwarnings("ignore", "Glyph .* missing")  # the page shows such a name in full
            save_figure(picture(result, layout), next(scratch))
        html = page(result, layout, warnings, out.stem, [*inputs, *paths])
        next(scratch).write_text(html, "utf-8")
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


def _prediction_files(out: Path, compares: bool) -> list[Path]:
    kind = out.suffix if out.suffix.lower() in TABLES else ".csv"
    endings = [f".suspects{kind}", *[f".changed{kind}"] * compares, ".summary.txt", ".png", ".html"]
    return [out, *(out.parent / f"{out.stem}{ending}" for ending in endings)]
