"""The exhaustive parser: every derivation of a few slices, under any semiring."""
