"""Few-label node classification after Li, Han and Wu 2018."""
