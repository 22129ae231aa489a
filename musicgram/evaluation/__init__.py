"""Scoring models against reference trees."""
