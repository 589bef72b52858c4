"""After `opening`, `id_column` and `roles` pick a table's columns, and `per_node` joins the inputs.

Then `features` reads the columns, and `feature_matrix` encodes those that are no `leaks`.
"""
