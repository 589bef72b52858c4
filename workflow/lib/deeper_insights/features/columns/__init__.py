"""A user's columns as numbers of about size 1. `encoder.TableEncoder` learns how, and keeps it."""
