"""The chart of a feature model, whose weights go by position and not by category."""
