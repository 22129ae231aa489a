"""The Bayesian model of derivations."""
