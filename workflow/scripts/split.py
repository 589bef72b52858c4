"""Draw the splits of every run of a batch of label budgets, or read the user's own."""

from deeper_insights.core.code import resolve
from deeper_insights.core.logs import log_to
from deeper_insights.data.splits import Split, draw_split
from deeper_insights.data.truth import Truth
from deeper_insights.graphs.labels import save_labels
from deeper_insights.settings.budgets import runs_in

log_to(snakemake.log[0])
truth, draws, names = Truth.load(snakemake.input.truth), snakemake.params.draws, snakemake.wildcards
if snakemake.input.own:
    # By name, so that an edit to the readers leaves drawn splits as they are.
    read_splits = resolve("deeper_insights.data.exchange:read_splits")
    own = read_splits(snakemake.input.own[0], truth, draws["runs"])
splits = [
    own[run]
    if budget == "own"
    else draw_split(truth, draws["seed"], names.dataset, budget, run, **draws["settings"])
    for budget, run in runs_in(draws["budgets"], draws["runs"] * len(draws["budgets"]))
]
for part in Split._fields:
    save_labels(snakemake.output[part], [getattr(split, part) for split in splits])
