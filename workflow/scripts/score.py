"""Score the runs that a table or figure selects, on their test nodes."""

import pandas as pd

from deeper_insights.core.frames import save_frame
from deeper_insights.core.logs import log_to
from deeper_insights.data.truth import Truth
from deeper_insights.evaluation.scoring import score_runs
from deeper_insights.graphs.labels import load_labels
from deeper_insights.learning.predictions import Predictions

log_to(snakemake.log[0])
files, selected, rows = snakemake.input, snakemake.params.selected, []
for i, (dataset, method, budgets) in enumerate(selected["trainings"]):
    given, test = load_labels(files.given[i]), load_labels(files.test[i])
    stored, truth = Predictions.load(files.predictions[i]), Truth.load(files.truth[i])
    scored = score_runs(stored, budgets, given, test, truth.labels)
    rows += [{"dataset": dataset, "budget": "", "method": method} | run for run in scored]
# Budget by budget, whichever job ran it.
cells = [(name, budget) for name, budgets in selected["budgets"] for budget in budgets]
ordered = [row for cell in cells for row in rows if (row["dataset"], row["budget"]) == cell]
save_frame(snakemake.output.scores, pd.DataFrame(ordered))
