"""The kinds of target. Each file holds all that depends on its kind, and `task.py` says what."""
