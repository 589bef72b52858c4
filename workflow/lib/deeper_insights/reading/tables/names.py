"""What users and their programs call the columns, as `cells.bare_name` spells it."""

import re

NODE = {":id", "node", "nodes", "id", "nodeid", "vertex", "name", "paper", "paperid", "index"}
SOURCE = {":startid", "source", "src", "from", "start", "citing", "head", "subject"}
SOURCE |= {"fromnodeid", "sourceid", "srcid", "startid", "fromid", "id1", "node1", "nodea"}
SOURCE |= {"protein1", "vertex1"}
TARGET = {":endid", "target", "dst", "dest", "to", "end", "cited", "tail", "object"}
TARGET |= {"tonodeid", "targetid", "dstid", "endid", "toid", "id2", "node2", "nodeb"}
TARGET |= {"protein2", "vertex2"}
ID_OF = re.compile(r"(?i)(?!edge|row).+id")  # such as user_id
TRIPLE = {"head", "tail", "subject", "object"}  # of a knowledge graph; they count only in pairs
ALSO_OTHER_THINGS = {"start", "end", *TRIPLE}
WEIGHT = {"weight", "weights", "w", "value", "strength", "count", "combinedscore", "edgeweight"}
# In the order of preference.
EDGE_TYPE = [":type", "edgetype", "etype", "type", "relation", "relationship", "relationtype"]
EDGE_TYPE += ["rel", "predicate", "interaction", "kind", "label"]
DIRECTION = {"directed", "direction", "type"}
ONE_WAY, BOTH_WAYS = {"directed", "true", "1"}, {"undirected", "mutual", "false", "0"}

ALWAYS_LABEL = {"label", "labels"}
ONLY_LABEL = ALWAYS_LABEL | {":label", "class", "target", "y"}
LABEL = ONLY_LABEL | {"category", "group", "modularityclass"}  # these may be features as well
LABEL_BY_SURENESS = LABEL, ONLY_LABEL, ALWAYS_LABEL
OF_TARGET: dict[str | None, set[str]] = {"number": {"value"}, "tags": {"tag", "tags"}}
INDICATOR = re.compile(
    r"(?i)(label|class|category|group|target|tag|y)[_=]"
)  # as get_dummies begins
REMARK = {"note", "notes", "comment", "comments", "remark", "remarks", "reason"}
FEATURE = {"feature", "featureid", "attribute", "word", "term"}
TRAINING, HELD_OUT = r"train(?:ing)?", r"val(?:id(?:ation)?)?|dev|test(?:ing)?|eval|h[eo]ld.?out"
MASK = re.compile(rf"(?:is)?({TRAINING}|{HELD_OUT})(mask)?\d*")
SPLIT = {"split", "set", "subset", "partition", "fold"}
QUANTITY = re.compile(
    r".*(price|cost|income|salary|amount|revenue|score|count|weight|views|visits)|age|value"
)
# Words in a file's name that say nothing of the kind of its edges.
ANY_EDGES = {"edge", "edges", "edgelist", "links", "graph", "network", "data", "part", "batch"}
ANY_EDGES |= {"more", "new", "old", "extra", "other", "rest", "first", "second", "half", "copy"}

# Columns that a program adds for its own use: those that give it away, and any further ones.
PROGRAMS_OWN = [
    ("r g b x y size", "z"),  # Gephi
    ("x y size color", "z shape"),  # Gephi's table, sigma.js, igraph
    ("x y shapetype", ""),  # yEd, through networkx
    ("x y vx vy", "index fx fy"),  # D3
    ("suid", "selected sharedname"),  # Cytoscape
    ("timeset", ""),  # Gephi
    (
        "vertex visibility tooltip",  # NodeXL
        "color shape size opacity imagefile label labelfillcolor labelposition layoutorder x y "
        "locked polarr polarangle id dynamicfilter addyourowncolumnshere",
    ),
]
