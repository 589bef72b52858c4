"""Write several tables in every format."""

from pathlib import Path

from deeper_insights.core.logs import log_to
from deeper_insights.reporting.table_files import write_table

log_to(snakemake.log[0])
for name, call in snakemake.params.calls.items():
    inputs = ((key.partition("/"), paths) for key, paths in snakemake.input.items())
    files = {frame: paths for (table, _, frame), paths in inputs if table == name}
    write_table(call, files, [path for path in snakemake.output if Path(path).stem == name])
