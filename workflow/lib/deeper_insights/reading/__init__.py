"""From a user's files or objects to a graph and a target. `sources` takes these steps in order.

1. `inputs` gives each input its role, and `formats/` reads it as a table or an array.
2. `tables/` finds a table's header, and drops the rows that are no part of it.
3. `edges/` and `nodes/` say what each column holds, and read the columns into `parts`.
4. `labels/` turns all labels into a target.
5. `dataset` numbers the nodes and joins the parts, unless `consistency` finds that they do not fit.

Every step asks in the same order, and the first answer holds: the user's option, the file's format,
a familiar name (`tables.names`), the cells (`tables.cells`), the other inputs. Without an answer it
refuses, and names the option.
"""
