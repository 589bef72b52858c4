"""Compile the fused engine once, so that every later job finds it in Numba's cache."""

from deeper_insights.fused.engine import warm_up
from deeper_insights.logs import log_to

log_to(snakemake.log[0])
warm_up()
