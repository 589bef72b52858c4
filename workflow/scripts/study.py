"""Measure one part of a study on one graph."""

from importlib import import_module

from deeper_insights.config import Config
from deeper_insights.frames import save_frame
from deeper_insights.graph import Graph
from deeper_insights.logs import log_to
from deeper_insights.studies.case import Case
from deeper_insights.truth import Truth

log_to(snakemake.log[0])
files, settings = snakemake.input, snakemake.params.settings
graph, truth = Graph.load(files.graph), Truth.load(files.truth)
case = Case(snakemake.wildcards.dataset, graph, truth, Config(settings["config"]))
measure = import_module(f"deeper_insights.studies.{snakemake.wildcards.study}").measure
save_frame(snakemake.output[0], measure(case, **settings["arguments"]))
