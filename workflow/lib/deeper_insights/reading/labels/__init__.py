"""From labels, corrections and check labels of any source to a target.

`written` takes them from a table or an array, and `own_output` from a table that we wrote. They are
then gathered in one `table`, and `targets` takes all of them through the same steps:

1. Marks for "missing" are no labels (`marks`).
2. The option, our own output or else the labels say what kind of target it is.
3. That kind parses the labels: `classes`, `numbers`, `tags` or `search`. A new kind needs a file
   like those, and an entry in `targets.KINDS`.
4. Corrections override labels, and a node with a check label is not learnt from.
"""
