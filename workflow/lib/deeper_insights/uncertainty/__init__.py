"""The statistics of held-out predictions. The tasks decide which of them apply."""
