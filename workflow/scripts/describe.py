"""Count a data set's nodes, edges, features and classes."""

from deeper_insights.facts import class_sizes, graph_facts
from deeper_insights.frames import save_frame
from deeper_insights.graph import Graph
from deeper_insights.logs import log_to
from deeper_insights.truth import Truth

log_to(snakemake.log[0])
dataset, truth = snakemake.wildcards.dataset, Truth.load(snakemake.input.truth)
save_frame(snakemake.output.facts, graph_facts(dataset, Graph.load(snakemake.input.graph), truth))
save_frame(snakemake.output.classes, class_sizes(dataset, truth))
