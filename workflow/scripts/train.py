"""Train one method on every run of a batch of label budgets."""

from deeper_insights.core.logs import log_to
from deeper_insights.learning.stages import Stage

log_to(snakemake.log[0])
params = snakemake.params
stage = Stage(dict(snakemake.input), **params.stage)
stage.train(params.method, params.runs, snakemake.output.predictions)
