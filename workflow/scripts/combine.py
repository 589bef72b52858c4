"""Take the union or intersection of two expansions, class by class."""

from deeper_insights.labels import COMBINATIONS, load_claims, save_claims
from deeper_insights.logs import log_to

log_to(snakemake.log[0])
combine = COMBINATIONS[snakemake.wildcards.expansion]
claims = load_claims(snakemake.input.cotraining), load_claims(snakemake.input.selftraining)
save_claims(snakemake.output[0], combine(*claims))
