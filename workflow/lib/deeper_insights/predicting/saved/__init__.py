"""A fitted model as data: it keeps the known nodes' answers, and answers for new nodes."""
