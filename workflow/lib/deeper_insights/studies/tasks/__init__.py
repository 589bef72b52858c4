"""Numbers, tags and searches, beside their usual rivals."""
