"""Dense descriptions of the nodes. Each needs no labels, so `embed` runs once per graph."""
