"""Write one row for every run."""

from deeper_insights.core.formulas import escaped
from deeper_insights.core.frames import load_frame
from deeper_insights.core.logs import log_to
from deeper_insights.core.storage import save_text
from deeper_insights.evaluation.scoring import RUN_COLUMNS

log_to(snakemake.log[0])
columns = [*RUN_COLUMNS, "balanced_accuracy"] if snakemake.wildcards.scope else RUN_COLUMNS
runs = load_frame(snakemake.input.scores)[columns].round(4)
save_text(snakemake.output.runs, escaped(runs).to_csv(index=False, lineterminator="\n"))
