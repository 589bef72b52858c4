"""Write one table in every format."""

from deeper_insights.core.logs import log_to
from deeper_insights.reporting.table_files import write_table

log_to(snakemake.log[0])
write_table(snakemake.params.call, dict(snakemake.input), snakemake.output)
