"""Write the splits of one label budget with the graph's own node ids."""

from deeper_insights.core.formulas import escaped
from deeper_insights.core.logs import log_to
from deeper_insights.core.storage import save_text
from deeper_insights.data.exchange import split_table
from deeper_insights.data.splits import Split
from deeper_insights.data.truth import Truth
from deeper_insights.graphs.labels import load_labels

log_to(snakemake.log[0])
runs = Split(*(load_labels(snakemake.input[part]) for part in Split._fields))
table = split_table(runs, Truth.load(snakemake.input.truth))
save_text(snakemake.output.table, escaped(table).to_csv(index=False, lineterminator="\n"))
