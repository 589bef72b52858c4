"""Cora, CiteSeer and PubMed: where they come from and how they are read."""
