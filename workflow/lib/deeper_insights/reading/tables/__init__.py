"""Any table as a `sheet`: what its `names` and `cells` look like, its header and stray rows."""
