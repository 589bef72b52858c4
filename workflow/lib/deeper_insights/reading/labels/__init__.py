"""From labels, corrections and check labels of any source to a target.

`written` takes them from a table or an array, and `own_output` from a table that we wrote. They are
then gathered in one `table`, and `targets` takes all of them through the same steps:

1. Marks for "missing" are no labels (`marks`).
2. The option, our own output or else the labels say what kind of target it is (`kinds`).
3. Each label becomes a number, or a name or set of names in its commonest spelling.
4. Corrections override labels, and a node with a check label is not learnt from.
"""
