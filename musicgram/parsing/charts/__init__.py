"""The charts of a grammar: the general one, which defines the answer, and the quick ones."""
