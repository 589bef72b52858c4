"""What changed since an earlier output, and whether the labels added since then helped."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.predicting.tables import about_nodes
from deeper_insights.reading.dataset import Dataset
from deeper_insights.reading.files import is_path
from deeper_insights.reading.sources import read_output
from deeper_insights.tasks.task import Calibration, task_of
from deeper_insights.tasks.wording import counted, percent
from deeper_insights.uncertainty.sample import Evidence

SETTLED = 0.02  # of the predictions; if fewer change, little can have been gained
CLEAR = 2  # standard errors of a paired difference


class Comparison(NamedTuple):
    changed: pd.DataFrame  # node, before and now, by node number; the largest change first
    verdict: str


def read_previous(source: Any, data: Dataset) -> pd.DataFrame | None:
    """An earlier output by node number, without the nodes that have left the graph since."""
    if source is None:
        return None
    table, task = read_output(source, data.nodes), task_of(data.target)
    name = source if is_path(source) else "previous"
    if task.answer not in table:
        raise InputError(
            f"{name} is no output for {task.title}: it lacks the column {task.answer}."
        )
    if table.empty:
        raise InputError(f"{name} has none of this graph's nodes.")
    return table[~table.index.duplicated()].sort_index()


def compare_with(
    previous: pd.DataFrame,
    answers: pd.DataFrame,
    data: Dataset,
    evidence: Evidence,
    calibration: Calibration,
) -> Comparison:
    """Both tables are by node number, and `previous` may lack some nodes."""
    task, now = task_of(data.target), answers.loc[previous.index]
    sizes = task.changes(previous, now)
    nodes = sizes[sizes > 0].sort_values(ascending=False, kind="stable").index.to_numpy(int)
    both = {"before": previous.loc[nodes, task.answer], "now": now.loc[nodes, task.answer]}
    changed = about_nodes(data, nodes, pd.DataFrame(both))

    was_free, is_free = previous["source"] != "given", now["source"] != "given"
    verdict = f"Changed since the previous output: {counted(len(nodes), 'answer')}."
    if not len(added := previous.index[was_free & ~is_free]):
        return Comparison(changed, f"{verdict} No label was added since.")

    # Both runs predicted these nodes without their own labels.
    sample = evidence.sample if data.check and evidence.sample else evidence.hidden
    sample = sample[np.isin(sample.nodes, previous.index[was_free])]
    held_out = task.answers(sample.outputs, calibration, sample.support)
    earlier = previous.loc[sample.nodes]
    gains = task.losses(earlier, sample.truth) - task.losses(held_out, sample.truth)
    moved = task.share_changed(sizes[was_free & is_free])
    effect = _effect(gains[~np.isnan(gains)], "check labels" if data.check else "new labels", moved)
    verdict += f" The last round, of {counted(len(added), 'label')}, {effect}."
    return Comparison(changed, verdict)


def _effect(gains: np.ndarray, judged_on: str, moved: float) -> str:
    better, worse = np.count_nonzero(gains > 0), np.count_nonzero(gains < 0)
    counts = (
        f"of {len(gains):,} {judged_on}, {better:,} are now predicted better and {worse:,} worse"
    )
    if abs(gains.sum()) > CLEAR * np.sqrt(gains @ gains):
        return f"{'still helped' if gains.sum() > 0 else 'did not help'}: {counts}"
    if moved < SETTLED:
        return f"hardly helped any more: {percent(moved)} of the predictions changed"
    return f"changed {percent(moved)} of the predictions, with no clear gain: {counts}"
