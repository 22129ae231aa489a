"""Models: grammars with learned probabilities, and how they are trained and stored."""
