"""From a user's files or objects to a graph and a target. `sources` takes these steps in order.

1. `inputs` gives each input its role. `graph_input` and `opening` hand it to its reader in
   `formats`, and any table becomes a `sheet`.
2. `headers` says whether a table's first row names its columns.
3. `edge_roles`, `id_column` and `roles` say what each column holds.
4. `edges` and `per_node` read the columns into `parts`, and `links` makes edges from shared values.
5. `two_kinds` tells apart nodes that share an id.
6. `labels` turns all labels into a target.
7. `dataset` numbers the nodes and joins the parts, unless `consistency` finds that they do not fit.

Every step asks in the same order, and the first answer holds: the user's option, the file's format,
a familiar name (`names`), the `cells`, the other inputs. Without an answer it refuses, and names
the option.
"""
