"""The practical parser: a best-first search over reductions, with trained scores."""
