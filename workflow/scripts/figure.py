"""Draw one figure in every format, and write its numbers."""

from deeper_insights.core.logs import log_to
from deeper_insights.reporting.drawing import draw

log_to(snakemake.log[0])
params = snakemake.params
draw(params.call, dict(snakemake.input), params.style, snakemake.output)
