"""From a user's files or objects to a graph and a target. `sources` takes these steps in order.

1. `opening` and `graph_input` hand each input to its reader in `formats`. A table is a `sheet`.
2. `headers` says whether a table's first row names its columns.
3. `edge_roles` and `roles` say what each column holds.
4. `edges`, `labels` and `features` read the columns into `parts`, and `links` adds edges.
5. `two_kinds` tells apart nodes that share an id, and `consistency` refuses parts that do not fit.
6. `targets` turns all labels into a target: see its own steps.
7. `dataset` numbers the nodes, and joins the parts.

Every step asks in the same order, and the first answer holds: the user's option, the file's format,
a familiar name, the cells, the other inputs. Without an answer it refuses, and names the option.
"""
