"""Take the runs that a table or figure selects from stored results."""

from deeper_insights.core.logs import log_to
from deeper_insights.core.storage import save_arrays
from deeper_insights.evaluation.selecting import selected_scores

log_to(snakemake.log[0])
scores = selected_scores(snakemake.input.scores, **snakemake.params.selected)
save_arrays(snakemake.output.scores, **scores)
