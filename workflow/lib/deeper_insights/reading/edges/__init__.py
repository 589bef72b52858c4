"""`graph_input` opens a graph, `edge_roles` picks a table's columns and `edge_list` reads them.

Then `two_kinds` tells apart nodes that share an id, `links` adds edges, and `weights` merges all.
"""
