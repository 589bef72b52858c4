"""A result in words: a few lines for the console, and all of them for the summary file."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from deeper_insights.predicting.tables import without_kept
from deeper_insights.tasks.wording import counted, named, percent

if TYPE_CHECKING:
    from deeper_insights.predicting.result import Result

NOISE = 0.02  # of the hidden labels, and at least one of them: a smaller lead means nothing
LISTED_SUSPECTS = 20


def in_brief(result: "Result") -> list[str]:
    """What was read, what was predicted, and how far to trust it."""
    lines = [result.data.headline]
    if count := len(result.data.reviewed):
        lines.append(f"Corrections changed, confirmed or added {counted(count, 'label')}.")
    if left_out := result.data.left_out:
        lines.append(f"Columns left out, as they come with the labels: {named(left_out)}")
    lines += [*_predicted(result), result.assessment.headline, result.assessment.acceptance]
    return list(filter(None, [*lines, *_compared(result), *_suspect_count(result)]))


def findings(result: "Result") -> list[str]:
    lines = [*_predicted(result), result.assessment.headline, *result.assessment.details]
    if result.features_alone is not None:
        lines.append(f"Accuracy of the features alone: {percent(result.features_alone)}")
    if uncovered := (~result.of_labelled_kind).sum():
        lines.append(
            f"Not covered: {uncovered:,} nodes of a kind that has no label, such as "
            "the other side of a bipartite graph. Nothing is known about their predictions."
        )
    return list(filter(None, [*lines, result.assessment.acceptance, *_compared(result)]))


def in_full(result: "Result") -> list[str]:
    lines = [*result.data.summary, "", *findings(result)]
    if len(table := result.class_table):
        lines += ["", *_as_text(table.reset_index(names=result.task.name))]
        if "precision" in table or "recall" in table:
            lines.append(
                "Precision is the share of such predictions that are right, and recall the share "
                "of such nodes that are found, each with its 95% interval."
            )
    lines += ["", *_suspect_count(result)]
    if len(suspects := without_kept(result.data, result.suspects)):
        lines += _as_text(suspects[:LISTED_SUSPECTS])
    return lines


def worse_than_features(result: "Result") -> Iterator[str]:
    if (alone := result.features_alone) is None:
        return
    ours = result.assessment.estimates["accuracy"].value
    if alone - ours > max(1 / len(result.evidence.sample or ()), NOISE):
        yield (
            f"The graph does worse than the features alone ({percent(ours)} against "
            f"{percent(alone)} of hidden labels). Its edges may not join like with like; "
            "try the method auto."
        )


def _predicted(result: "Result") -> list[str]:
    counts = pd.Series(result.sources).value_counts()
    rows = ", ".join(f"{count:,} {source}" for source, count in counts.items())
    return [f"Rows: {rows}. Method: {result.method.id}, seed {result.seed}.", result.fit.reason]


def _compared(result: "Result") -> list[str]:
    return [result.comparison.verdict] if result.comparison else []


def _suspect_count(result: "Result") -> Iterator[str]:
    if result.folds > 1 and result.evidence.hidden:
        yield f"Suspect labels, which the rest contradict: {len(result.suspects) or 'none'}"


def _as_text(table: pd.DataFrame) -> list[str]:
    return table.to_string(index=False, na_rep="", float_format="{:.6g}".format).splitlines()
