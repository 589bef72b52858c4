"""Label a user's graph, judge the result, and write it out."""
