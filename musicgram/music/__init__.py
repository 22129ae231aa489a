"""Immutable musical values: pitches, keys, chord symbols, lead sheets and trees."""
