"""Write one table in every format."""

from deeper_insights.logs import log_to
from deeper_insights.storage import save_text
from deeper_insights.views import make

log_to(snakemake.log[0])
table = make(frames=dict(snakemake.input), **snakemake.params.view)
save_text(snakemake.output.csv, table.csv())
save_text(snakemake.output.markdown, table.markdown(snakemake.params.caption))
save_text(snakemake.output.latex, table.latex(snakemake.params.caption))
save_text(snakemake.output.html, table.html())
